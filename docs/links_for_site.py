"""An MkDocs hook for this manual.

The pages link to files and folders of the repository, so that they can be read on a code host. In the site, those links
lead to the pages that are made from them.
"""

import re

from rally_lint.reference import with_links_to_template_pages


def on_page_markdown(markdown: str, **_: object) -> str:
    markdown = re.sub(r"\]\(\.\./schemas/(config|report|baseline|annotations)\.json\)", r"](schemas/\1.md)", markdown)
    markdown = markdown.replace("](../schemas/)", "](schemas/index.md)")
    markdown = markdown.replace("](../rally_lint/rules/)", "](rules/index.md)")
    return with_links_to_template_pages(markdown)
