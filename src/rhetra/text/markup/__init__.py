"""The headings, code, tables and rules of Markdown and of reStructuredText.

A text does not say which of the two it is, if either. So markdown-it-py reads every text, with
rules added for reStructuredText and for what plain texts do with the same marks.
"""
