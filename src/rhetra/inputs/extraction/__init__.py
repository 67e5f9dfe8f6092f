"""PDF, Word, HTML, EPUB, e-mail and subtitle files to Markdown. `kinds.extract` is the way in."""
