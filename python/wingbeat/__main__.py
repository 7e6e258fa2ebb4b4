"""`python -m wingbeat`."""

import sys

from wingbeat.cli import main

if __name__ == "__main__":
    sys.exit(main())
