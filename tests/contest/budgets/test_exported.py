import pytest

from generator.contest.budgets.conduct import Conduct
from generator.contest.budgets.exported import LOG_FILE, read_conducts, write_conducts
from generator.errors import BadInput

IDLE = Conduct(closed_at=1, submissions=(), log=())


def test_only_one_whole_export_of_this_paper_is_read(tmp_path):
    assert read_conducts(tmp_path, "c0") is None
    write_conducts(tmp_path, "c0", {"Ada": IDLE})
    assert read_conducts(tmp_path, "c0") == {"Ada": IDLE}
    with pytest.raises(BadInput, match="another paper"):
        read_conducts(tmp_path, "c1")
    older = (tmp_path / LOG_FILE).read_bytes()
    write_conducts(tmp_path, "c0", {"Ada": IDLE, "Bob": IDLE})
    (tmp_path / LOG_FILE).write_bytes(older)
    with pytest.raises(BadInput, match="not from one export"):
        read_conducts(tmp_path, "c0")
