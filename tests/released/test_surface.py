"""Nothing that `surface.txt` lists may go: a command, flag, rule, kind, setting, option, API name or JSON key."""

from tests.released.sandbox import HERE, Sandbox
from tests.support import PROGRAM


def test_every_released_name_is_still_there(tmp_path):
    released = (HERE / "surface.txt").read_text("utf-8").splitlines()
    present = set(Sandbox(PROGRAM, tmp_path).probe("surface"))
    assert "flag rally-lint lsp --stdio" in released
    assert [name for name in released if name not in present] == []
