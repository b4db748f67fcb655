"""Whether a file of current state says that work is still going on."""

from rally_lint.evidence import Form, Mention
from rally_lint.text.language import is_english
from rally_lint.text.patterns import lazy

_LINES_READ = 40
_AT_REST = lazy(
    r"(?im)^[\W_]{0,12}(?:focus(?:_area)?:\W*all\b.{0,40}\b(?:completed?|done)\W*$"
    r"|(?:\w+ )?status\b.{0,200}\b(?:completed?|done|shipped|empty|idle|archived|closed"
    r"|delivered|finished|merged|released|superseded)\b"
    r"|progress\b.{0,200}\b100 ?%|no (?:active|current|open) (?:task|handoff|work))"
)
# With fewer words than this, the file has been emptied and says nothing that could go out of date.
_FEWEST_WORDS = 15


def open_state(text: str, starter_text: str | None) -> list[Mention]:
    if starter_text and starter_text in text:
        start = text.index(starter_text)
        return [Mention(Form.STARTER, starter_text, start, start + len(starter_text))]
    top = "\n".join(text.split("\n", _LINES_READ)[:_LINES_READ])
    if _AT_REST.search(top) or len(top.split()) < _FEWEST_WORDS:
        return []
    # In another language, it may say that the work is complete without our knowing.
    if not is_english(top):
        return []
    return [Mention(Form.STATE, "", 0, len(top.partition("\n")[0]))]
