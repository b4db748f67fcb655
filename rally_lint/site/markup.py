"""HTML in which a plain string is always text. Only `Html` is markup."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from rally_lint.text.wording import printable, safe_text

# Template engines act on braces, and a blank line would end an HTML block in Markdown.
_SIGNS_TO_ENCODE = re.compile(r"[{}`\n]")
_VOID = ("link", "br", "hr")
_SIGNS = {"good": "✓", "warn": "!", "bad": "✕", "idle": "–", "busy": "▸"}


class Html(str):
    __slots__ = ()


# Names, labels and states come again and again.
@lru_cache(maxsize=4096)
def escaped(text: str) -> Html:
    if "\n" in text:
        # A key is known only as a whole, so it is masked before its lines are taken apart.
        text = "\n".join(map(printable, safe_text(text).split("\n")))
    else:
        text = printable(text)
    return Html(_SIGNS_TO_ENCODE.sub(lambda sign: f"&#{ord(sign[0])};", html.escape(text)))


def joined(*children: object) -> Html:
    return Html("".join(map(_written, children)))


def _written(child: object) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, str):
        return escaped(child)
    if child is None or isinstance(child, bool):
        return ""
    if isinstance(child, Iterable):
        return "".join(map(_written, child))
    return str(child) if isinstance(child, int) else ""


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`name` may carry classes, as in `div.card`. Children and attributes that are None are left out."""
    name, classes = _name_and_classes(name)
    written = ""
    for key, value in attributes.items():
        if value is not None:
            written += f' {key.replace("_", "-")}="{escaped(str(value))}"'
    if name in _VOID:
        return Html(f"<{name}{written}{classes}>")
    return Html(f"<{name}{written}{classes}>{''.join(map(_written, children))}</{name}>")


@cache
def _name_and_classes(selector: str) -> tuple[str, str]:
    name, *classes = selector.split(".")
    if not classes:
        return name, ""
    return name, ' class="{}"'.format(" ".join(f"rally-{one}" for one in classes))


def badge(tone: str, text: str, **attributes: object) -> Html:
    """State is a sign and a word, and only then a colour."""
    return tag(
        f"span.badge.{tone}", tag("span", _SIGNS[tone], aria_hidden="true"), " ", tag("span", text), **attributes
    )


def banner(tone: str, words: str, *explanation: object) -> Html:
    return tag(f"div.banner.{tone}", badge(tone, words), tag("span", *explanation))


def table(label: str, head: Sequence[str], rows: Iterable[Sequence[object]], style: str = "table") -> Html:
    """Empty if there are no rows. On a narrow screen a row becomes a card, so each cell has its column's name."""
    body = []
    for row in rows:
        body.append(tag("tr", (tag("td", cell, data_label=name) for name, cell in zip(head, row, strict=True))))
    if not body:
        return Html("")
    header = tag("thead", tag("tr", (tag("th", cell, scope="col") for cell in head)))
    inner = tag(f"table.{style}", header, tag("tbody", body))
    return tag("div.scroll", inner, tabindex=0, role="group", aria_label=label)


def heading(text: str, level: int = 2, anchor: str | None = None) -> Html:
    return tag(f"h{level}", text, id=anchor or slug(text))


def quiet(*children: object) -> Html:
    return tag("p.quiet", *children)


def separated(*parts: object) -> Html:
    """Those that are not empty, with a dot between them."""
    return Html(" · ".join(filter(None, map(_written, parts))))


def with_code(text: str) -> Html:
    """One of our own messages, in which backticks mark code."""
    pieces = safe_text(text).split("`")
    if len(pieces) % 2 == 0:
        return escaped(text)
    return joined(tag("code", piece) if place % 2 else piece for place, piece in enumerate(pieces))


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", safe_text(text).casefold()))[:80] or "untitled"
