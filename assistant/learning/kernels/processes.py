"""Child processes, for work that holds the GIL and cannot be interrupted."""

import atexit
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path


def run_module(
    name: str,
    *arguments: str,
    check: Callable[[], None] = lambda: None,
    settings: Mapping[str, str] | None = None,
) -> bytes:
    """What a module prints, run with these environment settings. `check` may raise to cancel."""
    with subprocess.Popen(
        [sys.executable, "-m", name, *arguments],
        # So that the child imports this package, and no file of the user's folder.
        cwd=Path(__file__).parents[3],
        env={**os.environ, **(settings or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        atexit.register(child.kill)
        try:
            output, complaint = _wait(child, check)
        finally:
            child.kill()
            atexit.unregister(child.kill)
    if child.returncode:
        raise RuntimeError(f"{name} failed: {complaint.decode(errors='replace')}")
    return output


def _wait(child: "subprocess.Popen[bytes]", check: Callable[[], None]) -> tuple[bytes, bytes]:
    while True:
        try:
            return child.communicate(timeout=0.05)
        except subprocess.TimeoutExpired:
            check()
