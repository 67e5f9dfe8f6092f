"""What a clause cannot be shown without, if it is to mean what it meant in the text.

A parser's labels are too often wrong for them alone to decide that a clause is dispensable. So a
sentence stays whole, except for asides on which the label, the punctuation and the words all agree.
The words are English, so in another language every sentence stays whole.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rhetra.analysis.transforms import head_child, head_edus, relations_of, with_sentences
from rhetra.document import Document
from rhetra.relations import coarse_classes
from rhetra.span import Span
from rhetra.text.blocks import LIST_ITEM
from rhetra.text.language import is_plainly_not_english
from rhetra.tree import Node, Tree

# Coarse classes, of GUM and of RST-DT.
_ADDS_DETAIL = {"elaboration", "explanation", "evaluation", "restatement", "summary"}
_GIVES_CAUSE = {"causal", "cause"}
_LIMITS = {"contingency", "condition", "attribution"}

_LIMITING_WORD = re.compile(
    r"\b(?:if|unless|until|till|when(?:ever)?|where(?:ver)?|once|before|after|whether|only|solely"
    r"|provid(?:ed|ing)|assuming|suppos\w+|depending|pending|subject|barring|long as|in case"
    r"|least|most|except\w*|exclud\w+|apart|aside|save|other than|rather|instead|without|but|or"
    r"|(?:al)?though|however|albeit|no|not|nor|never|neither|none|cannot|den(?:y|ies|ied|ying)"
    r"|(?:dis|re)(?:put|fut|tract|ject)\w*|disprov\w+|false\w*|untrue|wrong\w*|mistaken\w*|myth"
    r"|alleg\w+|claim\w*|rumou?r\w*|reportedly|according|sa(?:id|ys?))\b|n['’]t\b",
    re.IGNORECASE,
)
_ENDS_WITH_BREAK = re.compile(r"(?:[,;()\[\]—–]|--)[\s\"'”’]*$")
_STARTS_WITH_BREAK = re.compile(r"[,;(\[—–]|--")
_ADDS_A_MEMBER = re.compile(r"[,;]\s*and\b|;", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\W*(?:he|she|it|they|his|her|its|their|such|but|yet|however|therefore|thus|hence|instead"
    r"|otherwise|nevertheless|(?:this|that|these|those)(?=['’]|\s+(?:is|are|was|were|has|have"
    r"|had|means?|will|would|can|could|may|might|must|should|does|do|did)\b))\b",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Claim:
    """EDUs that are shown together or not at all: an aside, or the rest of a sentence."""

    is_aside: bool = False
    edus: list[int] = field(default_factory=list)
    needs: list["Claim"] = field(default_factory=list, repr=False)
    """The claims that must be shown if this one is."""


def find_claims(document: Document, tree: Tree) -> list[Claim]:
    """Each EDU lies in one. They are in the order of their first EDUs."""
    edus = document.edus or ()
    sentences = with_sentences(document).sentences or ()
    starts = [sentence.start for sentence in sentences]
    sentence_of = [bisect_right(starts, edu.start) - 1 for edu in edus]
    classes = coarse_classes(relations_of([document]))

    mains = {sentence: Claim() for sentence in sentence_of}
    claim_of = [mains[sentence] for sentence in sentence_of]
    has_asides = not is_plainly_not_english(document.text)
    for node in tree.walk():  # parents first, so an aside may hold another
        if has_asides and sentence_of[node.edus[0]] == sentence_of[node.edus[-1]]:
            for child in _asides(node, classes.get(node.relation or ""), edus, sentence_of):
                aside = Claim(is_aside=True, needs=[claim_of[child.edus.start]])
                claim_of[child.edus.start : child.edus.stop] = [aside] * len(child.edus)
    for index, claim in enumerate(claim_of):
        claim.edus.append(index)

    _tie_by_relations(tree, classes, claim_of, sentence_of)
    _tie_by_wording([(sentences[index], claim) for index, claim in mains.items()], document)
    return list(dict.fromkeys(claim_of))


def _asides(
    node: Node, kind: str | None, edus: Sequence[Span], sentence_of: Sequence[int]
) -> list[Node]:
    """The children of a node within one sentence that the sentence can do without."""

    def is_set_off(cut: int) -> bool:
        if cut in (0, len(edus)) or sentence_of[cut - 1] != sentence_of[cut]:
            return True
        before, after = edus[cut - 1].text[-8:], edus[cut].text
        return bool(_ENDS_WITH_BREAK.search(before) or _STARTS_WITH_BREAK.match(after))

    if node.nuclearity == "NN":
        last = node.children[-1]
        seam = edus[last.edus.start - 1].text[-1] + last.text[:8]
        candidates = [last] if kind == "joint" and _ADDS_A_MEMBER.match(seam) else []
    elif kind in _ADDS_DETAIL or kind in _GIVES_CAUSE:
        candidates = [child for child in node.children if child.role == "satellite"]
    else:
        candidates = []
    return [
        child
        for child in candidates
        if is_set_off(child.edus.start)
        and is_set_off(child.edus.stop)
        and not _LIMITING_WORD.search(child.text)
    ]


def _tie_by_relations(
    tree: Tree, classes: dict[str, str], claim_of: Sequence[Claim], sentence_of: Sequence[int]
) -> None:
    """A condition or a speaker goes with all that it covers, a rejected view with its rejection."""
    heads = head_edus(tree)
    limit_of: dict[range, Claim | None] = {tree.root.edus: None}  # the innermost over each node
    for node in tree.walk():
        limit = limit_of[node.edus]
        if not node.children and limit is not None:
            claim_of[node.edus.start].needs.append(limit)
        limit_of.update((child.edus, limit) for child in node.children)
        is_in_one_sentence = sentence_of[node.edus[0]] == sentence_of[node.edus[-1]]
        if node.nuclearity not in ("NS", "SN") or node.relation is None or is_in_one_sentence:
            continue
        nucleus = head_child(node)
        satellite = node.children[0 if node.nuclearity == "SN" else 1]
        if classes[node.relation] in _LIMITS:
            limit_of[nucleus.edus] = claim_of[heads[satellite.edus]]
            claim_of[heads[satellite.edus]].needs.append(claim_of[heads[nucleus.edus]])
        elif "antithesis" in node.relation.lower():
            limit_of[satellite.edus] = claim_of[heads[nucleus.edus]]


def _tie_by_wording(sentences: Sequence[tuple[Span, Claim]], document: Document) -> None:
    """What follows a colon goes with its lead-in, and "It…" or "But…" with the sentence before."""
    paragraph_starts = {paragraph.start for paragraph in document.paragraphs or ()}
    lead_in = None
    for (before, earlier), (sentence, claim) in pairwise(sentences):
        if before.text.endswith((":", "：")):
            earlier.needs.append(claim)
            lead_in = earlier
        elif not LIST_ITEM.match(sentence.text) and (
            sentence.start in paragraph_starts or not paragraph_starts
        ):
            lead_in = None
        if lead_in is not None:
            claim.needs.append(lead_in)
        if _POINTS_BACK.match(sentence.text):
            claim.needs.append(earlier)
