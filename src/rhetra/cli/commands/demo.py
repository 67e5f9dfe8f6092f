"""`rhetra demo`"""

from pathlib import Path

from rhetra.cli.commands.parse import parse

DEMO_TEXT = Path(__file__).with_name("demo.txt")


def demo() -> None:
    """Parse a short text that comes with Rhetra."""
    parse([str(DEMO_TEXT)])
