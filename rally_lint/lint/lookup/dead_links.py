"""The evidence against links."""

import posixpath
from collections.abc import Iterator

from rally_lint.evidence import Evidence, Fault, Mention
from rally_lint.lint.lookup.gone_paths import GonePaths
from rally_lint.lint.lookup.near_misses import is_common_name
from rally_lint.lint.lookup.repository import Repository, places_of
from rally_lint.text.file_names import ends_with_parts, extension_of, name_of, tail_of


class DeadLinks:
    def __init__(self, repository: Repository, gone: GonePaths) -> None:
        self.repository = repository
        self.gone = gone

    def against(self, document: str, mention: Mention) -> Iterator[Evidence]:
        repository = self.repository
        # The detail says that the link starts at the root.
        places = places_of(mention.text, "" if mention.detail else document)
        leaves_repository = mention.text.startswith("../") and not places
        if leaves_repository or any(repository.has_place(place) for place in places):
            return
        if not extension_of(mention.text) and any(repository.has_place(f"{place}.md") for place in places):
            return
        if repository.ignores_any(places):
            return
        namesakes = [path for path in repository.now.ending(name_of(places[0])) if repository.is_there(path)]
        namesakes = [path for path in namesakes if path != document]
        about = repository.project.settings.layout.classify(document)
        if about.traits.get("dead-paths") == "misplaced-links":
            top = document.partition("/")[0] + "/"
            namesakes = [path for path in namesakes if path.startswith(top)]
            if len(namesakes) != 1 or not repository.past or any(map(repository.ever.has, places)):
                return
        removed = self.gone.against(document, mention, places, None)
        if removed:
            yield removed
            return
        if any(map(repository.at_head.has, places)) or self._is_page_of_a_site(mention.text):
            return
        if self._is_in_a_named_folder(document, mention, namesakes):
            return
        if len(namesakes) == 1 and _may_be_meant(namesakes[0], tail_of(mention.text)):
            yield Evidence(Fault.NEAR_MISS, mention, other=namesakes[0])
        elif not self._may_be_in_another_checkout(mention.text):
            yield Evidence(Fault.NOWHERE, mention)

    def _may_be_in_another_checkout(self, target: str) -> bool:
        """Agents read a path from the root, and from there `../name/` is a repository beside this one."""
        first, slash, _ = tail_of(target).partition("/")
        return target.startswith("../") and bool(slash) and not self.repository.now.folders_ending(first)

    def _is_in_a_named_folder(self, document: str, link: Mention, namesakes: list[str]) -> bool:
        """A writer may say once where the files are, and then link to them by name alone."""
        if "/" in link.text or not namesakes:
            return False
        text = self.repository.text(document) or ""
        return any(f"{posixpath.dirname(path)}/`" in text for path in namesakes if "/" in path)

    def _is_page_of_a_site(self, target: str) -> bool:
        """Text that was copied from a website keeps its links, which have no extension and none of our folders."""
        first = tail_of(target).partition("/")[0]
        return not ("." in name_of(target) or target.endswith("/") or self.repository.now.folders_ending(first))


def _may_be_meant(namesake: str, target: str) -> bool:
    """A folder's name, or one that many files have, is too little to go by."""
    return ends_with_parts(namesake, target) or (bool(extension_of(target)) and not is_common_name(target))
