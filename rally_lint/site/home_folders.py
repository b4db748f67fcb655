"""Writes home folders as `~`, so that a published page does not name the machine's users."""

import os
import re

from rally_lint.site.markup import Html, escaped

_ANY_HOME = r"(?:/home/|/Users/|[A-Za-z]:\\{1,2}Users\\{1,2})[^/\\\s<&\"]+"


def without_home_folders(body: Html) -> Html:
    pattern = _ANY_HOME
    home = _own_home()
    if home:
        pattern = rf"{re.escape(escaped(home))}(?![\w.-])|{pattern}"

    def shortened(found: re.Match[str]) -> str:
        # A look-behind in the pattern would be tried at each character of the page.
        is_inside_a_path = re.fullmatch(r"[\w.~-]", body[found.start() - 1 : found.start()])
        return found[0] if is_inside_a_path else "~"

    return Html(re.sub(pattern, shortened, body))


def command_without_home(command: str) -> str:
    """A shell expands `~` only outside quotes, so a quoted path's opening quote moves behind it."""
    home = _own_home()
    return command.replace(f" '{home}/", " ~/'") if home else command


def _own_home() -> str:
    return os.path.expanduser("~").rstrip("/")
