"""The relations of GUM and of RST-DT: what they mean, and their coarse classes."""

import re
from collections.abc import Iterable

GUM_GLOSSES = {
    "adversative-antithesis": "The satellite is a rejected alternative to the nucleus.",
    "adversative-concession": "The satellite is granted, yet the nucleus holds in spite of it.",
    "adversative-contrast": "The parts are set against each other, and neither is favoured.",
    "attribution-negative": "The satellite names someone who did not say or think the nucleus.",
    "attribution-positive": "The satellite names who says, thinks or perceives the nucleus.",
    "causal-cause": "The satellite is what brought the nucleus about.",
    "causal-result": "The satellite is what the nucleus brought about.",
    "context-background": "The satellite tells what one must know to follow the nucleus.",
    "context-circumstance": "The satellite sets the time, place or situation of the nucleus.",
    "contingency-condition": "The nucleus holds only if the satellite does.",
    "elaboration-additional": "The satellite says more about the nucleus as a whole.",
    "elaboration-attribute": "The satellite describes one thing that the nucleus mentions.",
    "evaluation-comment": "The satellite gives an opinion of the nucleus.",
    "explanation-evidence": "The satellite is a ground for believing the nucleus.",
    "explanation-justify": "The satellite shows why the writer may or must say the nucleus.",
    "explanation-motivation": "The satellite urges the reader to do what the nucleus proposes.",
    "joint-disjunction": "The parts are alternatives.",
    "joint-list": "The parts are like items, side by side.",
    "joint-other": "The parts belong together, in no more definite way.",
    "joint-sequence": "The parts follow one another in time.",
    "mode-manner": "The satellite describes the way in which the nucleus happens.",
    "mode-means": "The satellite is the method or tool by which the nucleus is done.",
    "organization-heading": "The satellite is a title or label for the nucleus.",
    "organization-phatic": "The satellite only keeps the talk going, as a filler or false start.",
    "organization-preparation": "The satellite announces or leads up to the nucleus.",
    "purpose-attribute": "The satellite says what one thing in the nucleus is for.",
    "purpose-goal": "The satellite is the aim for which the nucleus is done.",
    "restatement-partial": "The satellite says part of the nucleus again.",
    "restatement-repetition": "The parts say the same thing.",
    "same-unit": "The parts are one clause, interrupted by another.",
    "topic-question": "The satellite asks what the nucleus answers.",
    "topic-solutionhood": "The satellite is a problem that the nucleus solves.",
}
GUM_MULTINUCLEAR = frozenset(
    name
    for name in GUM_GLOSSES
    if name.startswith("joint-") or name.endswith(("-contrast", "-repetition", "-unit"))
)

CLASS_GLOSSES = {
    "attribution": "One part names who says or thinks the other.",
    "background": "One part gives the setting or the history of the other.",
    "cause": "One part brings the other about.",
    "comparison": "The parts are likened, or weighed against each other.",
    "condition": "One part holds only if, or unless, the other does.",
    "contrast": "The parts are at odds with each other.",
    "elaboration": "One part adds detail, an example or a definition to the other.",
    "enablement": "One part is the aim of the other, or makes it possible.",
    "evaluation": "One part judges or interprets the other, or draws a conclusion from it.",
    "explanation": "One part gives evidence or a reason for the other.",
    "joint": "The parts stand side by side, as a list or as alternatives.",
    "manner-means": "One part tells how the other is done.",
    "topic-comment": "One part raises a question, problem or topic, and the other takes it up.",
    "summary": "One part says the other again, often more briefly.",
    "temporal": "The parts are ordered in time.",
    "topic-change": "The text moves to another subject.",
    "textual-organization": "The parts are joined by layout alone, as a title and its body.",
    "same-unit": GUM_GLOSSES["same-unit"],
    # GUM's classes, where RST-DT has none of that name
    "adversative": "The parts are at odds with each other.",
    "causal": "One part brings the other about.",
    "context": "One part gives the setting or the history of the other.",
    "contingency": "One part holds only if the other does.",
    "mode": "One part tells how the other is done.",
    "organization": "One part arranges the text or the talk, and adds no content.",
    "purpose": "One part is the aim of the other.",
    "restatement": "One part says the other again.",
    "topic": "One part raises a question or problem, and the other takes it up.",
}

_RST_DT_MEMBERS = {
    "attribution": "attribution-negative",
    "background": "circumstance",
    "cause": "result cause-result consequence",
    "comparison": "preference analogy proportion",
    "condition": "hypothetical contingency otherwise",
    "contrast": "concession antithesis",
    "elaboration": "elaboration-additional elaboration-general-specific elaboration-part-whole "
    "elaboration-process-step elaboration-object-attribute elaboration-set-member example "
    "definition",
    "enablement": "purpose",
    "evaluation": "interpretation conclusion comment",
    "explanation": "evidence explanation-argumentative reason",
    "joint": "list disjunction",
    "manner-means": "manner means",
    "topic-comment": "problem-solution question-answer statement-response comment-topic "
    "rhetorical-question",
    "summary": "restatement",
    "temporal": "temporal-before temporal-after temporal-same-time sequence inverted-sequence",
    "topic-change": "topic-shift topic-drift",
    "textual-organization": "textualorganization",
    "same-unit": "",
}
_RST_DT_CLASSES = {
    member: name for name, members in _RST_DT_MEMBERS.items() for member in (name, *members.split())
}
_GUM_CLASSES = frozenset(name.partition("-")[0] for name in GUM_GLOSSES) - {"same"}
_RST_DT_SUFFIX = re.compile(r"(?:-[sn])?(?:-e)?$")

_DISRPT_MEMBERS = {
    "alternation": "joint-disjunction",
    "attribution": "attribution-negative attribution-positive",
    "causal": "causal-cause causal-result",
    "comment": "evaluation-comment",
    "concession": "adversative-concession",
    "condition": "contingency-condition",
    "conjunction": "joint-list joint-other",
    "contrast": "adversative-antithesis adversative-contrast",
    "elaboration": "elaboration-additional elaboration-attribute",
    "explanation": "explanation-evidence explanation-justify explanation-motivation",
    "frame": "context-background",
    "mode": "mode-manner mode-means",
    "organization": "organization-heading organization-phatic organization-preparation",
    "purpose": "purpose-attribute purpose-goal",
    "query": "topic-question topic-solutionhood",
    "reformulation": "restatement-partial restatement-repetition",
    "temporal": "context-circumstance joint-sequence",
}
DISRPT_LABELS = tuple(_DISRPT_MEMBERS)
"""The 17 labels of the 2025 shared task."""
DISRPT_LABEL_OF = {
    relation: label for label, names in _DISRPT_MEMBERS.items() for relation in names.split()
}
"""By GUM's relation. `same-unit` has none: its parts are one unit of a pair."""


def coarse_classes(relations: Iterable[str]) -> dict[str, str]:
    """The coarse class of each of a corpus's relations; one that has none stays as it is.

    The two schemes share names ("purpose" is a class of GUM and a relation of RST-DT), so the
    scheme is chosen once, for all the relations together.
    """
    names = {relation: relation.lower() for relation in relations}
    only_gum = (GUM_GLOSSES.keys() | _GUM_CLASSES) - _RST_DT_CLASSES.keys()
    if only_gum.isdisjoint(names.values()):
        return {relation: _rst_dt_class(name) or name for relation, name in names.items()}
    prefixes = {relation: name.partition("-")[0] for relation, name in names.items()}
    return {r: prefix if prefix in _GUM_CLASSES else names[r] for r, prefix in prefixes.items()}


def names_of_relations(relations: Iterable[str]) -> dict[str, set[str]]:
    """What a linguist may call each of a corpus's relations: its name, its class, or for short."""
    return {
        relation: {relation.lower(), coarse, _short_name(relation.lower())}
        for relation, coarse in coarse_classes(relations).items()
    }


def is_known_name(name: str) -> bool:
    """Whether GUM or RST-DT has a relation or a class that may be called so."""
    return gloss(name) is not None or name in map(_short_name, GUM_GLOSSES)


def _short_name(name: str) -> str:
    """`concession` for GUM's `adversative-concession`, and for RST-DT's `concession-e`."""
    prefix, _, rest = name.partition("-")
    if name in GUM_GLOSSES and prefix in _GUM_CLASSES:
        return rest
    return _RST_DT_SUFFIX.sub("", name, count=1)


def gloss(relation: str | None) -> str | None:
    """One line on what a relation or class of GUM or RST-DT means; `None` for any other."""
    name = (relation or "").lower()  # a leaf has no relation
    return (
        GUM_GLOSSES.get(name) or CLASS_GLOSSES.get(name) or CLASS_GLOSSES.get(_rst_dt_class(name))
    )


def _rst_dt_class(name: str) -> str:
    return _RST_DT_CLASSES.get(_RST_DT_SUFFIX.sub("", name, count=1), "")
