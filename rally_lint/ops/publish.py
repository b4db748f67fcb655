"""Writes a site into a folder, where it replaces only the files that an earlier run wrote."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.text.wording import printable

# Lists the files in a folder that are ours to replace.
_MARKER = ".rally-site"


def require_ours(folder: Path) -> None:
    """Raises `RallyError` unless the folder is new, empty or an earlier run's."""
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise RallyError(
            f"{printable(str(folder))} has files that rally-lint did not put there. Name a new or empty folder."
        )


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Files that the user has added stay."""
    require_ours(folder)
    earlier = _listed(folder)
    for path in files:
        if path not in earlier and (folder / path).exists():
            raise RallyError(f"{printable(str(folder / path))} is your own file, and would be replaced. Move it first.")
    folder.mkdir(parents=True, exist_ok=True)
    # Listed first, so that a run that is cut short leaves no file of ours unlisted.
    _list(folder, sorted({*earlier, *files}))
    for path in earlier - files.keys():
        old = folder / path
        if old.is_file() and old.resolve().is_relative_to(folder.resolve()):
            old.unlink()
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    _list(folder, files)


def _listed(folder: Path) -> set[str]:
    marker = folder / _MARKER
    return set(marker.read_text("utf-8").splitlines()) if marker.exists() else set()


def _list(folder: Path, paths: Iterable[str]) -> None:
    (folder / _MARKER).write_text("".join(f"{path}\n" for path in paths), "utf-8")
