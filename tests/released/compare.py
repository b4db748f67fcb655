"""Says how a result falls short of a recorded one.

New JSON keys and new files always pass. Each result names how the rest must match:

    exact   the same text, and lists of the same length
    lines   lines and list items may be added, and columns may move
    words   words may be added, and lines may wrap elsewhere
"""

import difflib
import re


def differences(old, new, match, where=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{where}: `{key}` is gone. There is now: {str(new)[:600]}"
            elif key == "lines" and isinstance(value, list):
                yield from _text_differences(value, new[key], match, where)
            else:
                yield from differences(value, new[key], match, f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(old, new, match, where)
    elif old != new or type(old) is not type(new):
        yield f"{where}: was {old!r}, is {new!r}"


def _list_differences(old, new, match, where):
    if match != "exact" and len(new) > len(old):
        remaining = iter(new)
        for item in old:
            if all(any(differences(item, candidate, match)) for candidate in remaining):
                yield f"{where}: {item!r} is gone, or has changed"
                return
    elif len(old) != len(new):
        yield f"{where}: was {old!r}, is {new!r}"
    else:
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from differences(was, now, match, f"{where}[{index}]")


def _text_differences(old, new, match, where):
    if match == "exact" or old == [""]:
        holds = old == new
    else:
        remaining = iter(_pieces(new, match))
        holds = all(piece in remaining for piece in _pieces(old, match))
    if not holds:
        yield "\n".join([f"{where}:", *difflib.unified_diff(old, new, "recorded", "now", lineterm="", n=1)])


def _pieces(lines, match):
    if match == "lines":
        return [line.split() for line in lines]
    # The "or" of a list moves when the list grows.
    return [word for word in re.findall(r"\w+", " ".join(lines)) if word != "or"]


def _key_paths(value, path=()):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield (*path, key)
            yield from _key_paths(inner, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _key_paths(item, path)


def lost_keys(old, new):
    """JSON keys that are missing from an object which is still there. Not even a correction may lose one."""
    kept = set(_key_paths(new))
    still_there = {path[:-1] for path in kept if "json" in path[:-1]}
    return sorted(".".join(path) for path in set(_key_paths(old)) - kept if path[:-1] in still_there)
