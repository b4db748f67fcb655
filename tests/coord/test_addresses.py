"""Where a channel's address may come from, and what is said of one that cannot be used. No server is asked."""

import sys

import pytest

from rally_lint.channel.redis.address import shown
from rally_lint.channel.types import Agent, ChannelUnavailable
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.project_name import name_from_remote
from rally_lint.ops.channel import open_channel
from rally_lint.ops.project import open_project
from rally_lint.ops.status import status

CODEX = Agent("codex-1", "codex", "m", "r")


def refusal(repo, address=None):
    """It also makes sure that the state is not clear, and that no folder is made."""
    before = set(repo.root.iterdir())
    channel = open_channel(repo.root, address)
    assert channel.location.address == "(no usable address)"
    with pytest.raises(ChannelUnavailable) as refused:
        channel.heartbeat(CODEX)
    assert status(open_project(repo.root), channel).state == "warn"
    assert set(repo.root.iterdir()) == before
    return str(refused.value)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("redis://:hush@127.0.0.1", "redis://127.0.0.1:6379/0"),
        ("REDISS://me:hu@sh@[::1]:7000/2?ssl_password=hush", "rediss://[::1]:7000/2"),
        ("unix://me:hush@/run/a.sock?db=1&password=hush", "unix:///run/a.sock?db=1"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, expected):
    assert shown(url) == expected


@pytest.mark.parametrize(
    "address",
    [
        *(f"redis://me:hush{sign}hush@127.0.0.1:1" for sign in "/?#["),
        "redis://me:12/hush@127.0.0.1:1",
        "redis://me:hush",
        "redis://me:hush@",
        "redis://127.0.0.1:1/hush",
        "redis://127.0.0.1:1?hush",
        "redis:/me:hush@127.0.0.1:1",
        "'redis://me:hush@127.0.0.1:1'",
        "valkey://me:hush@127.0.0.1:1",
        "unix://me:hush@a.sock",
        "me:hush@127.0.0.1",
        "127.0.0.1:1",
    ],
)
def test_a_mistyped_address_is_no_folder_and_is_not_repeated(repo, address):
    said = refusal(repo, address)
    assert "address" in said
    assert "hush" not in said


def test_a_usage_error_does_not_repeat_a_password(repo):
    done = repo.run("coord", "status", "redis://me:hush@127.0.0.1:1?password=hush")
    assert (done.returncode, "hush" in done.stderr, "127.0.0.1" in done.stderr) == (2, False, True)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("rally-lint.toml", b"[coord]\nshared = true\n"),
        ("rally-lint.toml", "coord.shared=true\r\n".encode("utf-16")),
        ("rally-lint.toml", b'[coord]\n"shared" = "true"\n'),
        ("pyproject.toml", b"[tool.rally-lint.coord]\nshared = true\n"),
    ],
)
def test_a_clone_of_a_shared_project_says_what_to_set(repo, file, content):
    assert "git config rally.channel" in refusal(repo.write(file, content))


def test_a_broken_configuration_that_may_say_shared_starts_no_folder(repo):
    assert "cannot be read" in refusal(repo.write("rally-lint.toml", "[coord]\nshared = True\n"))


def test_a_worktree_on_an_older_branch_is_shared_too(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", "../old")
    assert not open_channel(repo.write("rally-lint.toml", "[coord]\nshared = false\n").root).location.is_shared
    repo.write("rally-lint.toml", "[coord]\nshared = true\n")
    assert open_channel(tmp_path / "old").location.is_shared


def test_an_address_never_comes_from_the_checkout(repo):
    repo.write("team.gitconfig", f"[rally]\nchannel = unix://{repo.root}/a.sock\n")
    repo.git("config", "include.path", "../team.gitconfig")
    assert "comes from a file in the checkout" in refusal(repo)
    repo.git("config", "--unset", "include.path")
    repo.write("rally-lint.toml", f'[coord]\nchannel = "unix://{repo.root}/a.sock"\n')
    assert not open_channel(repo.root).location.is_shared
    assert repo.run("check").returncode == 2


def test_the_flag_comes_before_the_variable_and_the_setting(repo, monkeypatch):
    repo.git("config", "rally.channel", "setting")
    assert open_channel(repo.root).location.address == str(repo.root / "setting")
    monkeypatch.setenv("RALLY_CHANNEL", str(repo.root / "variable"))
    assert open_channel(repo.root).location.why == "RALLY_CHANNEL"
    assert open_channel(repo.root, "flag").location.why == "--channel"


def test_without_the_extra(repo, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("rally_lint.channel.redis.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "redis", None)
    assert ".[redis]" in refusal(repo, f"unix://{repo.root}/a.sock")


@pytest.mark.parametrize(
    "remote",
    [
        "https://example.com/harbour/ferry",
        "https://me:hush@Example.com:443/Harbour/Ferry.git/",
        "git@example.com:harbour/ferry.git",
        "example.com:/harbour/ferry",
        "ssh://git@ssh.example.com:2222/harbour/ferry.git",
        "ex:ferry",
    ],
)
def test_every_spelling_of_a_remote_is_one_project(repo, remote):
    repo.git("config", "url.git@example.com:harbour/.insteadOf", "ex:")
    repo.git("remote", "add", "fork", "git@example.com:me/ferry.git")
    repo.git("remote", "add", "origin", remote)
    assert name_from_remote(checkouts_of(repo.root)) == "example.com/harbour/ferry"


@pytest.mark.parametrize("form", ["../ferry.git", "file://{}/ferry.git/", "{}/ferry/.git"])
def test_so_is_every_spelling_of_a_path(repo, tmp_path, form):
    repo.git("remote", "add", "origin", form.format(tmp_path))
    assert name_from_remote(checkouts_of(repo.root)) == str(tmp_path / "ferry")
