"""The entry point. It imports as little as it can before it knows the command."""

import gc
import sys


def main() -> int:
    if sys.argv[1:] == ["--version"]:
        from rally_lint import __version__

        print(f"rally-lint {__version__}")
        return 0
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["--help"], ["-h"]):
        from rally_lint.hooks import entry

        return entry.main(sys.argv[2:])
    from rally_lint.cli.app import run

    status = run(sys.argv[1:])
    # Python would otherwise search all that was imported for garbage as it exits.
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
