import sys

from fool_tui.cli import main

if __name__ == "__main__":
    sys.exit(main())
