"""HTML in which a plain string is always text. Only `Html` is markup."""

import html
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from rally_lint.text.wording import printable, safe_text

# Template engines act on braces, and a blank line would end an HTML block in Markdown.
_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "{}`\n"}
_VOID = ("link", "br", "hr")
_SIGNS = {"good": "✓", "warn": "!", "bad": "✕", "idle": "–", "busy": "▸"}


class Html(str):
    __slots__ = ()


def escaped(text: str) -> Html:
    return Html(html.escape("\n".join(map(printable, safe_text(text).split("\n")))).translate(_ENTITIES))


def joined(*children: object) -> Html:
    return Html("".join(map(_written, children)))


def _written(child: object) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, bool):
        return ""
    if isinstance(child, str | int):
        return escaped(str(child))
    if isinstance(child, Iterable):
        return joined(*child)
    return ""


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`name` may carry classes, as in `div.card`. Children and attributes that are None are left out."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(f"rally-{one}" for one in classes)
    written = "".join(
        f' {key.replace("_", "-")}="{escaped(str(value))}"' for key, value in attributes.items() if value is not None
    )
    if name in _VOID:
        return Html(f"<{name}{written}>")
    return Html(f"<{name}{written}>{joined(*children)}</{name}>")


def badge(tone: str, text: str, **attributes: object) -> Html:
    """State is a sign and a word, and only then a colour."""
    return tag(
        f"span.badge.{tone}", tag("span", _SIGNS[tone], aria_hidden="true"), " ", tag("span", text), **attributes
    )


def table(label: str, head: Sequence[object], rows: Iterable[Sequence[object]], style: str = "table") -> Html:
    """Empty if there are no rows."""
    body = [tag("tr", (tag("td", cell) for cell in row)) for row in rows]
    if not body:
        return Html("")
    header = tag("thead", tag("tr", (tag("th", cell, scope="col") for cell in head)))
    inner = tag(f"table.{style}", header, tag("tbody", body))
    return tag("div.scroll", inner, tabindex=0, role="group", aria_label=label)


def heading(text: str, level: int = 2, anchor: str | None = None) -> Html:
    return tag(f"h{level}", text, id=anchor or slug(text))


def quiet(*children: object) -> Html:
    return tag("p.quiet", *children)


def moment(seconds: float | None, style: str = "ago") -> Html:
    """The page's script turns it into a time from now."""
    if not seconds:
        return Html("")
    when = datetime.fromtimestamp(seconds, UTC)
    return tag("time", f"{when:%Y-%m-%d %H:%M} UTC", datetime=when.isoformat(timespec="seconds"), data_rally=style)


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", safe_text(text).casefold()))[:80] or "untitled"
