"""Raw text before any model sees it: its encoding, layout, normal form and language."""
