"""`python -m assistant` is the `ontocause` command."""

import sys

from assistant.cli import main

sys.exit(main())
