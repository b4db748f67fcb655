"""Runs MkDocs for a project that has no configuration of its own. MkDocs is an extra, so it is loaded late."""

import json
import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.site.markup import escaped

_PALETTE = [
    {
        "media": "(prefers-color-scheme: light)",
        "scheme": "default",
        "primary": "black",
        "accent": "indigo",
        "toggle": {"icon": "material/weather-night", "name": "Switch to dark"},
    },
    {
        "media": "(prefers-color-scheme: dark)",
        "scheme": "slate",
        "primary": "black",
        "accent": "indigo",
        "toggle": {"icon": "material/weather-sunny", "name": "Switch to light"},
    },
]


@contextmanager
def _configuration(folder: Path, options: dict[str, object]) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="rally-site-") as scratch:
        Path(scratch, "docs").mkdir()
        config = {
            "site_name": escaped(folder.name),
            "theme": {"name": "material", "font": False, "features": ["navigation.prune"], "palette": _PALETTE},
            "extra": {"generator": False},
            "extra_css": ["assets/theme.css"],
            "extra_javascript": ["assets/theme.js"],
            "plugins": ["search", {"rally": {"root": str(folder), "section": "", "path": "", **options}}],
        }
        Path(scratch, "mkdocs.yml").write_text(json.dumps(config, ensure_ascii=False), "utf-8")
        yield str(Path(scratch, "mkdocs.yml"))


def run_mkdocs(folder: Path, options: dict[str, object], *arguments: str) -> None:
    if not (find_spec("mkdocs") and find_spec("material")):
        raise RallyError('This needs MkDocs. Install rally-lint again with its extra: `pip install ".[site]"`.')
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    # It would name a temporary folder, and again at each rebuild.
    logging.getLogger("mkdocs.commands.build").setLevel(logging.WARNING)
    from mkdocs.__main__ import cli as mkdocs

    with _configuration(folder, options) as config:
        try:
            mkdocs.main([*arguments, "--config-file", config], standalone_mode=False)
        except SystemExit:
            raise RallyError("The site was not built. The lines above say why.") from None
