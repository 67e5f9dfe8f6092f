"""The one way from paths to documents.

`corpus.py` drives it: `finding.py` lists the files, `ids.py` names them, and `items.py` reads each.
"""
