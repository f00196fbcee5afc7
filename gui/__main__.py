"""`python -m inkprop` is the same as the `inkprop` command."""

import sys

from inkprop.gui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
