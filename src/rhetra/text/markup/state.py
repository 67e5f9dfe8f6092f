"""What markdown-it-py's block rules read from and report to."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

CODE_INDENT = 4
"""CommonMark's indentation for code, in columns."""


class MarkupState(StateBlock):
    """Keeps only the tokens of whole blocks: all of a long list's would take gigabytes."""

    def __init__(self, source: str, parser: MarkdownIt) -> None:
        super().__init__(source, parser, {}, [])
        self.found: list[Token] = []
        self.last_prose_line = -2
        self.unclosed_fences: set[str] = set()

    def push(self, ttype: str, tag: str, nesting: int) -> Token:
        token = Token(ttype, tag, 0, level=self.level)
        self.level += nesting
        if ttype in ("heading_open", "inline", "fence", "hr"):
            self.found.append(token)
        return token

    def is_code_block(self, line: int) -> bool:
        """Measured from the block's own first line, as people indent fences and tables freely."""
        return self.sCount[line] - self.sCount[self.line] >= CODE_INDENT

    def add(self, name: str, start: int, stop: int, *, content: str = "", markup: str = "") -> bool:
        """Report the lines `range(start, stop)` as a block, and go on after them."""
        self.found.append(
            Token(name, "", 0, map=[start, stop], level=self.level, content=content, markup=markup)
        )
        self.line = stop
        return True

    def text_of(self, line: int) -> str:
        """The line without its indentation and the marks of the lists and quotations around it."""
        if line >= self.lineMax:
            return ""
        return self.src[self.bMarks[line] + self.tShift[line] : self.eMarks[line]]

    def follows_prose(self, line: int) -> bool:
        return self.last_prose_line == line - 1

    def stop_at_blank(self, start: int, end: int) -> int:
        """The first blank line from `start` on."""
        return next((line for line in range(start, end) if self.isEmpty(line)), end)

    def stop_of_indented(self, start: int, end: int, indent: int) -> int:
        """The end of the lines after `start` that are blank or have this much indentation."""
        stop = start + 1
        for line in range(start + 1, end):
            if not self.isEmpty(line):
                if self.sCount[line] < indent:
                    break
                stop = line + 1
        return stop
