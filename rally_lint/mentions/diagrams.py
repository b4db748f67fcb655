"""The files in fenced diagrams of a folder tree."""

from collections.abc import Iterator

from rally_lint.evidence import Form, Mention
from rally_lint.mentions import excuses
from rally_lint.mentions.paths import is_path
from rally_lint.mentions.prose import FencedBlock, Prose
from rally_lint.text.file_names import extension_of, name_of
from rally_lint.text.patterns import lazy

_BRANCH = lazy(r"[│| \u00a0]{0,120}[├└]─+ ?(\S{1,250})(.{0,300})")
_PLAIN_NAME = lazy(r"[A-Za-z0-9._+][A-Za-z0-9._+/-]*")


def diagram_files(prose: Prose) -> Iterator[Mention]:
    text = prose.page.passage.text
    for number, block in enumerate(prose.fenced):
        if any("├─" in line.text for line in block.lines):
            yield from _files_in(block, text, number)


def _files_in(block: FencedBlock, text: str, number: int) -> Iterator[Mention]:
    is_all_excused = (
        excuses.is_excusing_section(block.headings)
        or excuses.lead_excuses_paths(block.lead)
        or excuses.is_layout_to_come([*block.headings, block.lead])
    )
    # The column and name of each folder around the line, and whether its comment excuses what is in it.
    folders: list[tuple[int, str, bool]] = []
    for line in block.lines:
        branch = _BRANCH.match(line.text)
        if branch is None:
            if line.text.strip("│| "):
                name, _, comment = line.text.partition(" ")
                folders = [(-1, name.rstrip("/"), excuses.excuses_path("", comment))]
            continue
        path, start = branch[1], line.start + branch.start(1)
        column = start - text.rfind("\n", 0, start)
        folders = [folder for folder in folders if folder[0] < column]
        is_excused = is_all_excused or excuses.excuses_path("", branch[2]) or any(folder[2] for folder in folders)
        if not extension_of(path):
            folders.append((column, path.rstrip("/"), is_excused))
        elif _PLAIN_NAME.fullmatch(path) and is_path(path):
            name = name_of(path)
            whole = "/".join([*(folder[1] for folder in folders), path])
            form = Form.EXCUSED_DIAGRAM if is_excused else Form.DIAGRAM
            end = start + len(path)
            yield Mention(form, name, end - len(name), end, whole.removesuffix(name).rstrip("/"), number)
