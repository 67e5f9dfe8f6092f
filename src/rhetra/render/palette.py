"""The colours of figures and of the viewer. No meaning rests on colour alone."""

from rhetra.relations import coarse_classes

DOUBTFUL = 0.3
"""A node with less confidence is drawn dashed."""

INKS = {  # on a light ground, and on a dark one
    "paper": ("#ffffff", "#16191d"),
    "text": ("#1c2026", "#e4e7eb"),
    "muted": ("#626b77", "#9aa4b1"),
    "blue": ("#1f62b8", "#7db4fa"),
    "orange": ("#b3560a", "#f2a65a"),
    "green": ("#25793c", "#72cf8b"),
    "purple": ("#7d44b5", "#c5a0f2"),
    "teal": ("#0b7580", "#5ccbd6"),
    "red": ("#c22f3a", "#fb8a90"),
    "olive": ("#77700c", "#cfc75c"),
    "pink": ("#b5357f", "#f293c9"),
}
CHAIN_INKS = ("blue", "orange", "green", "purple", "teal", "pink", "olive")

_CLASSES = {
    "red": "adversative contrast comparison",
    "purple": "attribution evaluation",
    "orange": "causal cause contingency condition explanation purpose enablement",
    "green": "joint temporal same-unit",
    "blue": "organization textual-organization topic topic-comment topic-change",
}
_CLASS_INKS = {name: ink for ink, names in _CLASSES.items() for name in names.split()}


def relation_ink(relation: str) -> str:
    return _CLASS_INKS.get(coarse_classes([relation])[relation], "teal")
