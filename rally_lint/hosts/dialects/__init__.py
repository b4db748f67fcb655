"""A dialect is how a host words its events, answers and settings. Hosts that speak alike share one module."""

import json
import os
import sys

from rally_lint.hosts.catalog import Host, hosts_with_hooks
from rally_lint.hosts.event import Event, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Dialect(Protocol):
        # What a settings file must hold besides its hooks.
        REQUIRED_SETTINGS: dict[str, Any]

        def read(self, host: Host, data: dict[str, Any]) -> Event: ...
        def denial(self, event: Event, reason: str) -> dict[str, Any]: ...
        def blocked_stop(self, reason: str) -> dict[str, Any]: ...
        def context(self, event: Event, text: str) -> dict[str, Any]: ...
        def word_to_user(self, text: str) -> dict[str, Any]: ...
        def settings_entry(self, event: dict[str, Any], command: str, timeout: int) -> dict[str, Any]: ...


def dialect_of(host: Host) -> "Dialect":
    """A call loads only its own host's."""
    name = f"{__name__}.{host.dialect}"
    __import__(name)
    return sys.modules[name]


def read_event(raw: bytes, named_host: Host | None = None) -> Event:
    if not raw.strip():
        raise ValueError("standard input was empty")
    try:
        data = json.loads(raw)
    except UnicodeDecodeError:
        # A pipe on Windows may carry the system's code page.
        data = json.loads(raw.decode("cp1252", errors="replace"))
    if not isinstance(data, dict) or not text_at(data, "hook_event_name", "sessionId"):
        raise ValueError("the input has no `hook_event_name`")
    host = _sender(data, named_host)
    return dialect_of(host).read(host, data)


def _sender(data: "dict[str, Any]", named_host: Host | None) -> Host:
    """A certain mark outweighs `--host`, because one host may run the hooks that were installed for another."""
    hosts = hosts_with_hooks().values()
    name = text_at(data, "hook_event_name") or ""
    for host in hosts:
        if any(key in data for key in host.recognition.get("certain_keys", ())):
            return host
    if named_host and name in named_host.events:
        return named_host
    for host in hosts:
        if host.recognition.get("lower_case_events") and name[:1].islower():
            return host
    if named_host:
        return named_host
    for is_likely_from in (_has_likely_value, _has_likely_key):
        for host in hosts:
            if is_likely_from(host, data):
                return host
    return next(host for host in hosts if host.recognition.get("is_default"))


def _has_likely_value(host: Host, data: "dict[str, Any]") -> bool:
    likely_values = host.recognition.get("likely_values", {})
    return any(part in (text_at(data, key) or "") for key, parts in likely_values.items() for part in parts)


def _has_likely_key(host: Host, data: "dict[str, Any]") -> bool:
    """A variable alone would not do, since a host that this one starts inherits it."""
    variable = host.recognition.get("needs_variable")
    if variable and not os.environ.get(variable):
        return False
    return any(key in data for key in host.recognition.get("likely_keys", ()))
