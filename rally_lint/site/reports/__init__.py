"""One module for each report, whose `build` yields its pages, and one for each larger part of the overview."""

from collections.abc import Callable
from typing import NamedTuple

from rally_lint.site.markup import Html


class ReportPage(NamedTuple):
    path: str
    title: str
    # The body is made on demand, so that a live update builds only the page that is open.
    make_body: Callable[[], Html]
