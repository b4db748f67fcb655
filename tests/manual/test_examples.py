import pytest

from tests.manual.examples import SCENE_LINE, is_shown_as, pages, played
from tests.support import CHECKOUT

WITH_SCENES = [page.relative_to(CHECKOUT).as_posix() for page in pages() if SCENE_LINE.search(page.read_text("utf-8"))]


# These describe no command: the protocol's own text, words, measurements and the code.
WITHOUT_AN_OPENING = ("docs/protocol/", "docs/glossary.md", "docs/figures.md", "docs/architecture.md")
# These need an agent host or a server, so the tests that have one keep them true.
WITHOUT_AN_OPENING += ("docs/hosts.md", "docs/shared-channel.md")


def test_each_page_opens_with_a_command_that_is_played():
    lacking = []
    for page in pages():
        name = page.relative_to(CHECKOUT).as_posix()
        before_first_section = page.read_text("utf-8").partition("\n## ")[0]
        if not (name.startswith(WITHOUT_AN_OPENING) or SCENE_LINE.search(before_first_section)):
            lacking.append(name)
    assert lacking == []


@pytest.mark.parametrize("page", WITH_SCENES)
def test_a_page_shows_what_its_commands_print(page):
    for step in played((CHECKOUT / page).read_text("utf-8")):
        said = f"`{step.command}` printed:\n{step.printed}\nIf that is right: python -m tests.manual.examples {page}"
        assert step.status == step.expected_status, said
        assert is_shown_as(step.printed, step.shown), said


@pytest.mark.parametrize(
    ("printed", "shown", "is_same"),
    [
        ("Lost in 0a1b2c3 on 2031-01-02 at 09:30\n", "Lost in 584d7be on 2026-05-04 at 12:00\n", True),
        ("Lost in HEAD\n", "Lost in 584d7be\n", False),
        ("3 warnings\n", "2 warnings\n", False),
        ("one\ntwo\n", "one\n", False),
        ("one\n", "", False),
        ("one\ntwo\nthree\n", "one\n…\n", True),
        ("one\ntwo\n", "o…\n", False),
        ("one and two\n", "one … two\n", True),
    ],
)
def test_only_ids_dates_times_and_marked_gaps_may_differ(printed, shown, is_same):
    assert is_shown_as(printed, shown) == is_same


def test_blocks_share_a_shell_until_the_next_scene():
    page = (
        "<!-- scene: empty -->\n```console\n$ mkdir a && cd a\n```\n"
        "```console\nwren$ echo $RALLY_TOOL \\\n    ${PWD##*/}; false\n```\n"
        "<!-- scene: empty -->\n```console\n$ pwd\n```\n"
    )
    assert [(step.printed, step.status) for step in played(page)] == [
        ("", 0),
        ("wren a\n", 1),
        ("/home/you/ferry\n", 0),
    ]
