"""Reads a server's URL. It may hold a password, so no message here quotes it."""

import re
from urllib.parse import parse_qs, urlsplit

from rally_lint.channel.types import ChannelUnavailable
from rally_lint.text.wording import printable

_SCHEMES = ("redis://", "rediss://", "unix://")
_OPTIONS = ("db", "username", "password")
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile", "ssl_password")
_USUAL_PORT = 6379
_ENCODE = "In a password, write `/`, `?`, `#`, `@` and brackets as %2F, %3F, %23, %40, %5B and %5D."


def shown(url: str) -> str:
    """The URL without its user, password and options. Raises `ChannelUnavailable` if it cannot be used."""
    if not url.lower().startswith(_SCHEMES):
        raise ChannelUnavailable("A server's address begins with redis://, rediss:// or unix://.")
    try:
        parts = urlsplit(url)
        port = parts.port or _USUAL_PORT
    except ValueError:
        raise ChannelUnavailable(f"The server's address has no valid host and port. {_ENCODE}") from None
    if "@" in parts.path or "#" in url or "@" in parts.query:
        raise ChannelUnavailable(f"The server's address is ambiguous. {_ENCODE}")

    options = parse_qs(parts.query, keep_blank_values=True)
    allowed = (*_OPTIONS, *_TLS_OPTIONS) if parts.scheme == "rediss" else _OPTIONS
    if not set(options) <= set(allowed):
        raise ChannelUnavailable(f"The server's address has an unknown option. It may have {', '.join(allowed)}.")
    path_database = "" if parts.scheme == "unix" else parts.path.strip("/")
    database = options.get("db", [path_database or "0"])[0]
    if not re.fullmatch(r"[0-9]{1,9}", database):
        raise ChannelUnavailable("In the server's address, the database must be a number.")

    if parts.scheme == "unix":
        if parts.hostname or not parts.path:
            raise ChannelUnavailable("A socket's address has its full path, as in unix:///run/redis/redis.sock.")
        return printable(f"unix://{parts.path}?db={database}")
    if not parts.hostname:
        raise ChannelUnavailable("The server's address names no host.")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return printable(f"{parts.scheme}://{host}:{port}/{database}")
