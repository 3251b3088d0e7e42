"""The format of `item.yml`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from generator.bank.selection import DEFAULT_MOST_PUBLISHED
from generator.settings import Settings


def _as_list(value: object) -> object:
    """People write one id without brackets, several with commas, or leave the key empty."""
    return value.replace(",", " ").split() if isinstance(value, str) else () if value is None else value


_Ids = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class ItemSettings(Settings):
    format_version: Literal[1] = 1
    publish: int = Field(default=DEFAULT_MOST_PUBLISHED, ge=0, strict=True)
    pin: _Ids = ()
    veto: _Ids = ()
