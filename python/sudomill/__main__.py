"""The `sudomill` command, which is the Rust one."""

import sys

from . import _native


def main() -> None:
    sys.exit(_native.main(["sudomill", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
