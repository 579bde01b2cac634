"""Clarion's driver and command, which lie in this folder as in any other prefix."""

import os
import signal
import sys


def main() -> None:
    """Becomes the clarion command."""
    # Python ignores these, and the programs that the command runs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "clarion")
    os.execv(command, [command, *sys.argv[1:]])
