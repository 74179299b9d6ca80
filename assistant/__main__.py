"""`python -m assistant` is the `ontocause` command."""

import sys

from assistant.cli import run

sys.exit(run())
