"""One module for each report. Each `build` yields a page's path, title and body."""

from collections.abc import Callable

from rally_lint.site.markup import Html

# The body is made on demand, so that a live update builds only the page that is open.
Sheet = tuple[str, str, Callable[[], Html]]
