"""The entry point. It imports as little as it can before it knows the command."""

import gc
import os
import sys
from contextlib import suppress


def main() -> int:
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


def main_and_exit() -> None:
    """Ends the process at once, since taking the interpreter apart would add a tenth to a short run."""
    status = main()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        # The reader may have gone, and the language server closes its own streams.
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


if __name__ == "__main__":
    main_and_exit()
