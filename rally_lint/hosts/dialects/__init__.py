"""A dialect is how a host words its events, answers and settings. Hosts that speak alike share one module."""

import json

from rally_lint.hosts.catalog import Host, hosts_with_hooks
from rally_lint.hosts.dialects import flat, grouped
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
        def settings_entry(self, event: dict[str, Any], command: str, timeout: int) -> dict[str, Any]: ...


_DIALECTS: "dict[str, Dialect]" = {"flat": flat, "grouped": grouped}


def dialect_of(host: Host) -> "Dialect":
    return _DIALECTS[host.dialect]


def read_event(raw: bytes, named_host: Host | None = None) -> Event:
    if not raw.strip():
        raise ValueError("standard input was empty")
    data = json.loads(raw)
    if not isinstance(data, dict) or not text_at(data, "hook_event_name"):
        raise ValueError("the input has no `hook_event_name`")
    host = _sender(data, named_host)
    return dialect_of(host).read(host, data)


def _sender(data: "dict[str, Any]", named_host: Host | None) -> Host:
    """A certain mark outweighs `--host`, because one host may run the hooks that were installed for another."""
    hosts = hosts_with_hooks().values()
    for host in hosts:
        if _is_certainly_from(host, data):
            return host
    if named_host:
        return named_host
    for host in hosts:
        if _is_likely_from(host, data):
            return host
    return next(host for host in hosts if host.recognition.get("is_default"))


def _is_certainly_from(host: Host, data: "dict[str, Any]") -> bool:
    if host.recognition.get("lower_case_events") and data["hook_event_name"][0].islower():
        return True
    return any(key in data for key in host.recognition.get("certain_keys", ()))


def _is_likely_from(host: Host, data: "dict[str, Any]") -> bool:
    if any(key in data for key in host.recognition.get("likely_keys", ())):
        return True
    likely_values = host.recognition.get("likely_values", {})
    return any(part in (text_at(data, key) or "") for key, part in likely_values.items())
