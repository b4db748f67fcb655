"""The entry point. It imports as little as it can before it knows the command."""

import gc
import os
import sys
from contextlib import suppress


def main() -> int:
    """A command ends the process at once, since taking the interpreter apart would add a tenth to a short run."""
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
            os._exit(entry.main(installed[line]))
    from rally_lint.cli.app import run

    status = run(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status)


if __name__ == "__main__":
    sys.exit(main())
