"""The templates, as snippets with a stop at each blank."""

import re
from collections.abc import Iterator

from rally_lint.kinds.catalog import BUILTIN_KINDS, builtin_catalog
from rally_lint.parse.document import ParsedFile
from rally_lint.templates import BLANK, templates_of
from rally_lint.text.paths import is_data


def snippets(parsed: ParsedFile) -> Iterator[tuple[str, str]]:
    """The name and text of each one that suits the file."""
    if parsed.kind and parsed.kind.is_whole_file:
        kinds = [parsed.kind.name]
    else:
        kinds = [name for name in BUILTIN_KINDS if not builtin_catalog()[name].is_whole_file]
    for kind in kinds:
        for template in templates_of(kind):
            if (template.language == "yaml") == is_data(parsed.source.path):
                yield f"{template.name} template", _snippet(template.text)


def _snippet(template: str) -> str:
    names = list(dict.fromkeys(BLANK.findall(template)))

    def stop(blank: re.Match[str]) -> str:
        # A stop that is skipped stays a placeholder, which the linter then reports.
        placeholder = "{{" + blank[1] + r"\}\}"
        return "${" + f"{names.index(blank[1]) + 1}:{placeholder}" + "}"

    escaped = re.sub(r"([$\\])", r"\\\1", template)
    return BLANK.sub(stop, escaped)
