"""mkdocs-static-i18n builds a site once for each language, and knows only the files in `docs_dir`.

So our pages are added after it has run, and this gives them what it gives the others.
"""

from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File


def place_in_language(file: File, config: MkDocsConfig) -> None:
    """Moves a file under the language that is being built, and tells the language switcher of its other copies."""
    plugin: Any = config.plugins.get("i18n")
    if plugin is None:
        return

    def address_in(language: str) -> str:
        return file.dest_uri if language == plugin.default_language else f"{language}/{file.dest_uri}"

    alternates = {
        language: File(file.src_uri, None, config.site_dir, config.use_directory_urls, dest_uri=address_in(language))
        for language in plugin.build_languages
    }
    file.dest_uri = address_in(plugin.current_language)
    vars(file).update(
        alternates=alternates, locale=plugin.default_language, locale_alternate_of=plugin.current_language
    )
