"""Ends the server when its editor has died without closing the input."""

import asyncio
import os

_PAUSE_SECONDS = 1.0


async def exit_with(editor: int | None) -> None:
    # On Windows a signal of 0 would kill. In a container, the editor's process cannot be seen.
    if not editor or os.name != "posix" or not _is_running(editor):
        return
    while _is_running(editor):
        await asyncio.sleep(_PAUSE_SECONDS)
    os._exit(0)


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
