"""The relations and the signal types that a project's annotators may use."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rhetra.annotation.trees.draft import Branch
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.rs3_graph import MEMBER, SATELLITE
from rhetra.formats.rs3_header import unused_relations
from rhetra.formats.source import Source
from rhetra.formats.xml_elements import read_elements
from rhetra.relations import GUM_GLOSSES, GUM_MULTINUCLEAR
from rhetra.text.encoding import read_text
from rhetra.tree import Nuclearity, Row, inner_rows

SignalTypes = tuple[tuple[str, tuple[str, ...]], ...]

_COMMONEST = (("elaboration", SATELLITE), ("joint", MEMBER))
_GUM_SUBTYPES = {
    "dm": "dm",
    "graphical": "colon dash items_in_sequence layout parentheses question_mark quotation_marks "
    "semicolon",
    "lexical": "alternate_expression indicative_phrase indicative_word",
    "morphological": "mood tense",
    "numerical": "same_count",
    "orphan": "orphan",
    "reference": "comparative_reference demonstrative_reference personal_reference "
    "propositional_reference",
    "semantic": "antonymy attribution_source lexical_chain meronymy negation repetition synonymy",
    "syntactic": "infinitival_clause interrupted_matrix_clause modified_head nominal_modifier "
    "parallel_syntactic_construction past_participial_clause present_participial_clause "
    "relative_clause reported_speech subject_auxiliary_inversion",
    "unsure": "unsure",
}
_GUM_SIGNALS = tuple((type, tuple(names.split())) for type, names in _GUM_SUBTYPES.items())


@dataclass(frozen=True)
class Inventory:
    """Each relation has its type as .rs3 names it: `rst` or `multinuc`. A name may have both."""

    relations: tuple[tuple[str, str], ...]
    signal_types: SignalTypes = _GUM_SIGNALS

    def allows(self, nuclearity: Nuclearity, relation: str) -> bool:
        return (relation, _type_of(nuclearity)) in self.relations

    def fitted(self, proposal: Branch) -> Branch:
        """The proposal, without its relation unless that is one of these."""
        is_allowed = self.allows(proposal.nuclearity, proposal.relation or "")
        return proposal if is_allowed else replace(proposal, relation=None)

    def including(self, nodes: Iterable[Branch | Row]) -> "Inventory":
        """With any other relations that the nodes have."""
        used = [(node.relation, _type_of(node.nuclearity)) for node in nodes if node.relation]
        return replace(self, relations=tuple(dict.fromkeys([*self.relations, *used])))

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Inventory":
        return cls(
            tuple((name, type) for name, type in fields["relations"]),
            tuple((type, tuple(subtypes)) for type, subtypes in fields["signal_types"]),
        )


GUM = Inventory(
    tuple((name, MEMBER if name in GUM_MULTINUCLEAR else SATELLITE) for name in GUM_GLOSSES)
)


def inventory_of(documents: Iterable[Document]) -> Inventory | None:
    """What a treebank's files declare or use; `None` if GUM's relations cover that."""
    found = Inventory(())
    for document in documents:
        if (extras := document.extras) is not None:
            unused = unused_relations(document)
            declared = [(n, t) for n, t in extras.relations if t and (n, t) in unused]
            signal_types = extras.signal_types or found.signal_types
            found = Inventory((*found.relations, *declared), signal_types)
        found = found.including(inner_rows(document.tree) if document.tree else ())
    relations = sorted(pair for pair in set(found.relations) if pair[1] in (SATELLITE, MEMBER))
    if set(relations) <= set(GUM.relations):
        return None
    # A few short trees may well lack a type, without which no other tree could be finished.
    lacking = [pair for pair in _COMMONEST if pair[1] not in {type for _, type in relations}]
    return Inventory((*relations, *lacking), found.signal_types)


def read_inventory(path: Path, encoding: str | None = None) -> Inventory:
    """From XML with an .rs3's header, or from rstWeb's list: a name and a type on each line."""
    source = Source(read_text(path, encoding), str(path))
    is_xml = source.text.lstrip().startswith("<")
    found = _from_xml(source) if is_xml else _from_lines(source)
    if not found.relations:
        raise InputError(
            f"{path} declares no relations; give an .rs3 file with a header, or a file with a "
            f"relation and then {SATELLITE} or {MEMBER} on each line."
        )
    return replace(found, relations=tuple(dict.fromkeys(found.relations)))


def _from_xml(source: Source) -> Inventory:
    elements = read_elements(source)
    relations = tuple(
        (element.get("name"), element.get("type").lower())
        for element in elements
        if element.tag == "rel" and element.get("name")
        if element.get("type").lower() in (SATELLITE, MEMBER)  # one with no type is a schema
    )
    signal_types = tuple(
        (element.get("type"), tuple(filter(None, element.get("subtypes").split(";"))))
        for element in elements
        if element.tag == "sig"
    )
    return Inventory(relations, signal_types or _GUM_SIGNALS)


def _from_lines(source: Source) -> Inventory:
    relations = []
    for number, line in enumerate(source.text.splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        *words, type = line.split()
        if not words or type.lower() not in (SATELLITE, MEMBER):
            raise source.error(
                f"line {number}",
                f"{line.strip()!r:.60} is not a relation; write its name, a tab, and {SATELLITE} "
                f"or {MEMBER}.",
            )
        relations.append((" ".join(words), type.lower()))
    return Inventory(tuple(relations))


def _type_of(nuclearity: Nuclearity | None) -> str:
    return MEMBER if nuclearity == "NN" else SATELLITE
