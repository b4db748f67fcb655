"""The entry point. It imports as little as it can before it knows the command."""

import gc
import io
import os
import sys
from contextlib import suppress


def main() -> int:
    _set_streams()
    if sys.argv[1:] == ["--version"]:
        from rally_lint import __version__

        print(f"rally-lint {__version__}")
        return 0
    if sys.argv[1:2] == ["hook"]:
        # A hook call is short and mostly imports, so collecting garbage would only slow it.
        gc.disable()
        from rally_lint.hooks import entry

        installed, line = entry.installed_lines(), tuple(sys.argv[1:])
        if line in installed:
            return entry.main(installed[line])
    from rally_lint.cli.app import run

    return run(sys.argv[1:])


def _set_streams() -> None:
    """All text is UTF-8, and keeps its line endings. On Windows a pipe would be cp1252, and add a CR to each line."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def _start_again_in_utf8() -> None:
    """Documents and git name files in UTF-8, and Python fixes the encoding of file names as it starts."""
    arguments = [_in_utf8(argument) for argument in sys.orig_argv[1:]]
    os.execv(sys.executable, [os.fsencode(sys.executable), b"-X", b"utf8", *arguments])


def _in_utf8(argument: str) -> bytes:
    """Text that was typed in the locale's encoding is converted. A file's name keeps its bytes."""
    typed = os.fsencode(argument)
    is_utf8 = typed.decode(errors="ignore").encode() == typed
    if is_utf8 or os.path.lexists(typed):
        return typed
    return argument.encode(errors="surrogateescape")


def main_and_exit() -> None:
    """Ends the process at once, since taking the interpreter apart would add a tenth to a short run."""
    if sys.getfilesystemencoding() != "utf-8" and os.name == "posix" and "utf8" not in sys._xoptions:
        _start_again_in_utf8()
    status = main()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        # The reader may have gone, and the language server closes its own streams.
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


if __name__ == "__main__":
    main_and_exit()
