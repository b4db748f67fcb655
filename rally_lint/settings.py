"""The configuration, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from rally_lint.conventions.detection import Choice
from rally_lint.conventions.layout import Layout
from rally_lint.kinds.catalog import Catalog, builtin_catalog
from rally_lint.results import Severity
from rally_lint.text.keys import key_of

Level = Severity | Literal["off"]
PROFILES = ("protocol", "relaxed")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Settings:
    """With no configuration, these defaults."""

    profile: str = "protocol"
    exclude: tuple[str, ...] = ()
    append_only: tuple[str, ...] = ()
    levels: Mapping[str, Level] = field(default_factory=dict)
    min_words: int = 5
    max_words: int = 10
    lead: str = "rally"
    members: tuple[str, ...] = ()
    gate_exempt: tuple[str, ...] = ()
    gate_bound: bool = False
    gate_trusted_authors: tuple[str, ...] = ()
    gate_host_approvals: bool = False
    gate_reverts: bool = False
    peer_paths: str = "warn"
    conventions: Choice = field(default_factory=Choice)
    catalog: Catalog = field(default_factory=builtin_catalog)
    # Stands for the configuration and the schemas that these were read from.
    origin: str = ""
    # From the command line, so they are the caller's choice and not the change's.
    select: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()

    @property
    def layout(self) -> Layout:
        return self.catalog.layout

    def with_layout(self, layout: Layout) -> "Settings":
        """The same settings, once the project's conventions have been detected."""
        origin = key_of(self.origin, layout.conventions, sorted(layout.links), layout.is_all_foreign)
        return replace(self, catalog=Catalog(self.catalog, layout), origin=origin)
