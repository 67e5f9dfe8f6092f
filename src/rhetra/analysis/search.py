"""Finding the nodes of a corpus by their labels, signals, words, level and confidence."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import get_args

from rhetra.analysis.hits import Hit, Level, all_hits
from rhetra.analysis.phrases import phrase_finder
from rhetra.analysis.transforms import relations_of
from rhetra.document import Document, Documents, each_document
from rhetra.errors import InputError, RhetraWarning
from rhetra.relations import is_known_name, names_of_relations
from rhetra.tree import Nuclearity, Role

Names = str | Iterable[str]


def search(
    documents: Documents,
    *,
    relation: Names | None = None,
    nuclearity: Names | None = None,
    marker: Names | bool | None = None,
    signal: Names | None = None,
    nucleus: Names | None = None,
    satellite: Names | None = None,
    level: Names | None = None,
    min_confidence: float | None = None,
    max_confidence: float | None = None,
) -> Iterator[Hit]:
    """The nodes that meet every condition, lazily. Several values of one are alternatives.

    `marker=True` asks for any discourse marker, and `False` for none. `nucleus` and `satellite`
    are words or phrases that those parts hold. Case is ignored throughout.
    """
    query = _Query(_lowered("relation", relation))
    if kinds := _choices("nuclearity", nuclearity, get_args(Nuclearity)):
        query.tests.append(lambda hit: str(hit.nuclearity).lower() in kinds)
    if levels := _choices("level", level, get_args(Level)):
        query.tests.append(lambda hit: hit.level in levels)
    query.ask_for_signals(marker, _lowered("signal", signal))
    query.ask_for_confidence(min_confidence, max_confidence)
    query.ask_for_words("nucleus", _lowered("nucleus", nucleus))
    query.ask_for_words("satellite", _lowered("satellite", satellite))
    return query.run(documents)


@dataclass
class _Query:
    relations: set[str]
    tests: list[Callable[[Hit], bool]] = field(default_factory=list)
    signal_names: set[str] = field(default_factory=set)
    needs_signals: bool = False
    needs_confidence: bool = False

    def ask_for_signals(self, marker: Names | bool | None, types: set[str]) -> None:
        if isinstance(marker, bool):
            self.tests.append(lambda hit: bool(hit.markers) == marker)
        elif markers := _lowered("marker", marker):
            self.tests.append(lambda hit: not markers.isdisjoint(hit.markers))
        else:
            marker = None
        if types:
            self.tests.append(lambda hit: not types.isdisjoint(_signal_names(hit)))
        self.signal_names, self.needs_signals = types, marker is not None or bool(types)

    def ask_for_confidence(self, least: float | None, most: float | None) -> None:
        if least is None and most is None:
            return
        low, high = 0 if least is None else least, 1 if most is None else most
        if not 0 <= low <= high <= 1:
            raise InputError(
                f"No confidence lies between {low} and {high}; give the least and the most, "
                "from 0 to 1."
            )
        self.tests.append(lambda hit: hit.confidence is not None and low <= hit.confidence <= high)
        self.needs_confidence = True

    def ask_for_words(self, role: Role, phrases: set[str]) -> None:
        if not phrases:
            return
        find = phrase_finder(phrases)
        self.tests.append(
            lambda hit: any(find(child.text) for child in hit.children if child.role == role)
        )

    def run(self, documents: Documents) -> Iterator[Hit]:
        """A corpus is streamed, so only at its end is it known which names it lacks."""
        relations_met: set[str] = set()
        signals_met: set[str] = set()
        left_out: Counter[str] = Counter()
        for document in each_document(documents):
            if lack := self._lack(document):
                left_out[lack] += 1
                continue
            declared = [name for name, _ in document.extras.relations] if document.extras else []
            names = names_of_relations([*relations_of([document]), *declared])
            relations_met.update(*names.values())
            if self.signal_names:
                signals_met.update(_signal_names(document))
            for hit in all_hits(document):
                is_named = not self.relations or self.relations & names[str(hit.relation)]
                if is_named and all(test(hit) for test in self.tests):
                    yield hit
        for lack, count in left_out.items():
            message = f"{count:,} document(s) could not be searched, for they have {lack}."
            warnings.warn(message, RhetraWarning, stacklevel=2)
        for name in sorted(self.relations - relations_met):
            if relations_met and not is_known_name(name):
                raise InputError(_unknown("relation", name, relations_met))
        for name in sorted(self.signal_names - signals_met):
            if signals_met:  # only a warning, since there is no list of signal types
                warnings.warn(_unknown("signal", name, signals_met), RhetraWarning, stacklevel=2)

    def _lack(self, document: Document) -> str | None:
        """Without signals, every relation would pass for one that has no marker."""
        if document.tree is None:
            return "no tree; parse their texts first" if document.text.strip() else None
        # A parser that found no signals has looked for them; a file that has none was not marked.
        is_parsed = document.signals is not None and document.tree.root.confidence is not None
        if self.needs_signals and not document.signals and not is_parsed:
            return "no signals marked; search for words in the satellite or the nucleus"
        if self.needs_confidence:
            inner = [node for node in document.tree.walk() if node.nuclearity]
            if inner and all(node.confidence is None for node in inner):
                return "no confidences, which only a parser's .json or .jsonl holds"
        return None


def _lowered(argument: str, value: Names | None) -> set[str]:
    if value is None:
        return set()
    names = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
    for name in names:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"{argument} is {name!r:.60}; give a word, or leave it out.")
    return {" ".join(name.lower().split()) for name in names}


def _choices(argument: str, value: Names | None, choices: Collection[str]) -> set[str]:
    names = _lowered(argument, value)
    if unknown := names - {choice.lower() for choice in choices}:
        raise InputError(f"The {argument} {min(unknown)!r} is unknown; use {', '.join(choices)}.")
    return names


def _signal_names(owner: Hit | Document) -> set[str]:
    return {
        name.lower() for signal in owner.signals or () for name in (signal.type, signal.subtype)
    }


def _unknown(kind: str, name: str, known: Collection[str]) -> str:
    nearest = get_close_matches(name, known, n=3) or get_close_matches(name, known, n=3, cutoff=0)
    return f"The corpus has no {kind} {name!r}; the nearest are {', '.join(nearest)}."
