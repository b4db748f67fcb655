"""Sends commands to a server, within a time limit. It is the one module that uses redis-py."""

import math
import threading
import time
from concurrent.futures import Future
from typing import Any

import redis
from redis import exceptions
from redis.connection import parse_url

from rally_lint.channel.types import ChannelUnavailable
from rally_lint.text.wording import shorten

if int(redis.__version__.partition(".")[0]) < 8:
    raise ImportError("redis-py is too old")

Argument = str | bytes | int
_TIMEOUT_SECONDS = 3.0
# A connection that breaks is tried again at once. One that is silent has used up the time.
_TRIES = 3
# A command asks several questions, and should wait for a dead server only once.
_QUIET_SECONDS = 2.0


class UnansweredError(ChannelUnavailable):
    """The command was sent, so the server may have carried it out."""


class Connection:
    """`patience` limits the seconds that all commands together may take, and no one command gets over half of it."""

    def __init__(self, url: str, address: str, patience: float | None = None) -> None:
        self._address = address
        self._patience_left = patience or math.inf
        self._timeout = min(_TIMEOUT_SECONDS, self._patience_left / 2)
        self._options: dict[str, Any] = parse_url(url)
        self._pool = self._new_pool()
        self._failure = ""
        self._quiet_until = 0.0

    def ask(self, *command: Argument, blocks_for: float = 0) -> Any:
        """The raw reply. The command must be safe to repeat. Raises `ChannelUnavailable`."""
        started = time.monotonic()
        if started < self._quiet_until:
            raise ChannelUnavailable(self._failure)
        limit = min(self._timeout, self._patience_left) + blocks_for
        was_sent = threading.Event()
        reply: Future[Any] = Future()
        # A socket's timeout covers neither the lookup of a name nor a reply that trickles in. A thread's covers both.
        threading.Thread(target=self._fill, args=(reply, command, started + limit, was_sent), daemon=True).start()
        try:
            return reply.result(limit)
        except (exceptions.RedisError, OSError, ValueError) as error:
            self._failure = f"The channel at {self._address} {_cause(error)}."
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            if was_sent.is_set() and not isinstance(error, exceptions.ResponseError):
                raise UnansweredError(self._failure) from None
            raise ChannelUnavailable(self._failure) from None
        finally:
            self._patience_left -= time.monotonic() - started

    def _new_pool(self) -> redis.ConnectionPool:
        # The second protocol and no `driver_info` each save a round trip on connecting.
        return redis.ConnectionPool(**self._options, socket_timeout=self._timeout, protocol=2, driver_info=None)

    def _fill(
        self, reply: Future[Any], command: tuple[Argument, ...], deadline: float, was_sent: threading.Event
    ) -> None:
        failure: Exception = TimeoutError()
        for _ in range(_TRIES):
            try:
                reply.set_result(self._exchange(command, deadline, was_sent))
                return
            except exceptions.MovedError as moved:
                # In a cluster, another node holds the project's keys.
                self._options |= {"host": moved.host or self._options.get("host"), "port": moved.port}
                self._pool = self._new_pool()
                failure = moved
            except Exception as error:
                failure = error
                if type(error) is not exceptions.ConnectionError:
                    break
        reply.set_exception(failure)

    def _exchange(self, command: tuple[Argument, ...], deadline: float, was_sent: threading.Event) -> Any:
        pool = self._pool
        connection = pool.get_connection()
        try:
            left = deadline - time.monotonic()
            if left <= 0:
                # The caller has already been told that nothing was sent.
                raise TimeoutError
            was_sent.set()
            connection.send_command(*command)
            return connection.read_response(timeout=left)
        finally:
            pool.release(connection)


def _cause(error: Exception) -> str:
    if isinstance(error, exceptions.AuthenticationError):
        return "refused the user name or password"
    if isinstance(error, exceptions.TimeoutError | TimeoutError):
        return "did not answer in time"
    if isinstance(error, exceptions.ReadOnlyError):
        return "is a replica, which may be behind. Name the primary"
    if isinstance(error, exceptions.OutOfMemoryError):
        return "has reached its `maxmemory`, and takes no writes"
    if isinstance(error, exceptions.ResponseError):
        # A server that does not know a command repeats its arguments, which may be the password.
        return f"refused a command ({shorten(str(error).partition(', with args')[0], 140)})"
    if isinstance(error, exceptions.ConnectionError | OSError):
        return f"cannot be reached ({shorten(str(error), 140).rstrip('.')})"
    return "does not answer as Redis does"
