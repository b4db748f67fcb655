"""The entry point. It imports as little as it can before it knows the command."""

import sys


def main() -> int:
    if sys.argv[1:] == ["--version"]:
        from rally_lint import __version__

        print(f"rally-lint {__version__}")
        return 0
    from rally_lint.cli.app import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
