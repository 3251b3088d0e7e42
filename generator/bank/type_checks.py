"""Type-checks the TypeScript of many items at once, since the checker takes far longer to start than to read a file."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from generator.bank.cache import Cache
from generator.bank.records import AnyListing
from generator.support.errors import VeritemError, combined
from generator.support.parallel import in_parallel
from generator.support.stored import Record
from generator.targets.runner import check_types
from generator.targets.toolchains import tool_versions

_CHARACTERS_AT_A_TIME = 500_000  # its memory grows with all that it is given
_HELPERS = "\n// Helpers:"
_Files = dict[str, list[str]]  # by the item's name


class _Passed(Record):
    pass


def require_well_typed(listings: Mapping[str, Iterable[AnyListing]], cache: Path) -> None:
    """Checks the exact style of each item's listings, unless the cache says that they have passed."""
    files = {
        name: _merged({one.exact or one.code + one.helpers for one in own if one.language == "typescript"})
        for name, own in listings.items()
    }
    store = Cache(cache, _Passed)
    keys = {name: store.key(*tool_versions(["typescript"]), *texts) for name, texts in files.items() if texts}
    groups = list(_groups({name: files[name] for name, key in keys.items() if store.get(key) is None}))
    if failures := [
        failure for found in in_parallel(_failures, groups, "Checking types") for failure in found
    ]:
        raise combined(failures)
    for name in (name for group in groups for name in group):
        store.put(keys[name], _Passed())
    store.drop_unused()


def _merged(texts: Iterable[str]) -> list[str]:
    """Helpers are most of a text, so those that share them make one file: the first whole, the rest in namespaces."""
    files: list[str] = []
    last = None
    parted = (text.partition(_HELPERS) for text in texts)
    for helpers, code in sorted((helpers, code) for code, _, helpers in parted):
        if helpers == last and len(files[-1]) + len(code) < _CHARACTERS_AT_A_TIME:
            files[-1] += f"namespace ${len(files[-1])} {{\n{code}}}\n"  # no spec can have this name
        else:
            files.append(code + _HELPERS + helpers)
        last = helpers
    return files


def _groups(files: _Files) -> Iterator[_Files]:
    group, size = _Files(), 0
    for name, texts in files.items():
        for text in texts:
            if group and size + len(text) > _CHARACTERS_AT_A_TIME:
                yield group
                group, size = {}, 0
            group.setdefault(name, []).append(text)
            size += len(text)
    yield from filter(None, [group])


def _failures(group: _Files) -> list[VeritemError]:
    """If the group is refused, each item is tried alone, to say which is at fault."""
    try:
        check_types([text for texts in group.values() for text in texts])
    except VeritemError as error:
        if len(group) == 1:
            return [type(error)(f"{next(iter(group))}: {error}")]
        return [failure for name in group for failure in _failures({name: group[name]})]
    return []
