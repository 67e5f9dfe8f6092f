"""Rhetra's own JSON: versioned, flat and lossless. docs/reference/formats.md describes it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from rhetra.document import (
    UNIT_LAYERS,
    Document,
    Extras,
    Link,
    TopicMark,
    check_document,
    linked_groups,
)
from rhetra.errors import FormatError, InputError
from rhetra.formats.source import Source
from rhetra.signals import SecondaryEdge, Signal
from rhetra.span import Section, Span
from rhetra.tree import Row, Tree, inner_rows

# A new optional key keeps the version, as older releases pass over it and read the rest rightly.
# The version rises only when a key that they read changes its meaning.
_FORMAT, _VERSION = "rhetra", 1
# Surrogates cannot be UTF-8; the others would break a line, or steer a terminal.
_ESCAPED = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_From = TypeVar("_From")
_To = TypeVar("_To")


def to_dict(document: Document) -> dict[str, Any]:
    """The document as our JSON has it, in plain dicts and lists."""
    check_document(document, "to_dict")
    table: dict[str, Any] = {"format": _FORMAT, "version": _VERSION}
    table |= {"id": document.id, "text": document.text}
    table |= {layer: _each(getattr(document, layer), _offsets) for layer in UNIT_LAYERS}
    table["tree"] = _each(inner_rows(document.tree) if document.tree else None, Row._asdict)
    table["links"] = _each(document.links, lambda link: dict(vars(link)))
    chains = [
        {"sentences": group, "keywords": list(chain.keywords)}
        | ({} if document.titles is None else {"title": chain.title and dict(vars(chain.title))})
        for group, chain in zip(
            linked_groups(document.links or ()), document.chains or (), strict=True
        )
    ]
    table["chains"] = None if document.chains is None else chains
    edges = document.secondary_edges
    if edges is not None:
        table["secondary_edges"] = [
            {"source": _pair(edge.source), "target": _pair(edge.target), "relation": edge.relation}
            for edge in edges
        ]
    if document.signals is not None:
        table["signals"] = [_signal_table(signal, edges or ()) for signal in document.signals]
    if document.sections is not None:
        table["sections"] = [
            _offsets(section) | {"title": section.title, "level": section.level}
            for section in document.sections
        ]
    if document.pages is not None:
        table["pages"] = _each(document.pages, _offsets)
    if document.salience is not None:
        table["salience"] = list(document.salience)
    if document.topics is not None:
        table["topics"] = _each(document.topics, lambda topic: dict(vars(topic)))
    if document.extras is not None:
        table |= _extras_table(document.extras)
    return table


def from_dict(table: dict[str, Any]) -> Document:
    """The document that `to_dict` described."""
    if not isinstance(table, dict) or not isinstance(table.get("text"), str):
        raise FormatError('expected an object with "text" and "edus", as Rhetra writes it.')
    found = table.get("format", _FORMAT), table.get("version", _VERSION)
    if found != (_FORMAT, _VERSION):
        raise FormatError(
            f"this is {found[0]!r:.40} version {found[1]!r:.40}, but this Rhetra reads "
            f"{_FORMAT!r} version {_VERSION}; upgrade Rhetra."
        )
    text = table["text"]

    def span(item: Any) -> Span:
        start, end = _typed(item["start"], int), _typed(item["end"], int)
        return Span(start, end, text[start:end])

    def section(item: Any) -> Section:
        title, level = _typed(item["title"], str), _typed(item["level"], int)
        return Section(**vars(span(item)), title=title, level=level)

    def signal(item: Any) -> Signal:
        on_edge = "edge" in item
        return Signal(
            dict(enumerate(edges or ()))[item["edge"]] if on_edge else _range(item["node"]),
            _typed(item["type"], str),
            _typed(item["subtype"], str),
            tuple(map(span, item["tokens"])),
            _typed(item.get("status"), str | None),
        )

    def topic(item: Any) -> TopicMark:
        return _topic(item, text, len(sentences) if sentences else None)

    # In a record that another program made, the later keys may mean anything.
    later = table if "format" in table else {}
    try:
        sentences = _layer(table, "sentences", span)
        edus, rows = _layer(table, "edus", span), _layer(table, "tree", _row)
        edges = _layer(table, "secondary_edges", _edge)
        return Document(
            id=None if table.get("id") is None else _id(table["id"]),
            text=text,
            paragraphs=_layer(table, "paragraphs", span),
            sentences=sentences,
            edus=edus,
            tree=None if rows is None else Tree(text, edus or (), rows),
            links=_layer(table, "links", _link),
            signals=_layer(table, "signals", signal),
            secondary_edges=edges,
            sections=_layer(later, "sections", section),
            pages=_layer(later, "pages", span),
            salience=_layer(later, "salience", _score),
            topics=_layer(later, "topics", topic),
            titles=_titles(later, span),
            extras=_extras(later),
        )
    except InputError as error:
        raise FormatError(str(error)) from None


def read_json(source: Source) -> Iterator[Document]:
    """The file's one document."""
    yield _parse(source, source.text, 1)


def read_jsonl(source: Source) -> Iterator[Document]:
    """A document for each line that is not blank."""
    return (_parse(source, line, number) for number, line in source.lines() if line.strip())


def write_json(document: Document) -> str:
    """An item of a layer a line, so that people can read it and compare versions."""
    parts = []
    for key, value in to_dict(document).items():
        if isinstance(value, list) and value:
            parts.append(
                f' "{key}": [\n' + ",\n".join(f"  {dump_json(item)}" for item in value) + "\n ]"
            )
        else:
            parts.append(f' "{key}": {dump_json(value)}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def write_jsonl(document: Document) -> str:
    """The document on one line."""
    return dump_json(to_dict(document)) + "\n"


def dump_json(value: object) -> str:
    """JSON on one line, with letters as they are and only unsafe characters escaped."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match.group()):04x}", text)


def _parse(source: Source, text: str, line: int) -> Document:
    try:
        return from_dict(json.loads(text))
    except FormatError as error:
        raise source.error(f"line {line}", str(error)) from None
    except (ValueError, RecursionError) as error:
        raise source.error(
            f"line {line + getattr(error, 'lineno', 1) - 1}",
            f"not valid JSON ({getattr(error, 'msg', error)}); the file may be cut short, or in "
            "another format than its name says (.json holds one document, .jsonl one a line).",
        ) from None


def _each(items: Iterable[_From] | None, convert: Callable[[_From], _To]) -> list[_To] | None:
    return None if items is None else [convert(item) for item in items]


def _offsets(span: Span) -> dict[str, int]:
    return {"start": span.start, "end": span.end}


def _pair(edus: range) -> list[int]:
    return [edus.start, edus.stop]


def _signal_table(signal: Signal, edges: tuple[SecondaryEdge, ...]) -> dict[str, Any]:
    bearer = signal.source
    return {
        **({"node": _pair(bearer)} if isinstance(bearer, range) else {"edge": edges.index(bearer)}),
        "type": signal.type,
        "subtype": signal.subtype,
        "tokens": _each(signal.tokens, _offsets),
        "status": signal.status,
    }


def _extras_table(extras: Extras) -> dict[str, Any]:
    table: dict[str, Any] = {}
    if extras.relations:
        table["declared_relations"] = [{"name": n, "type": t} for n, t in extras.relations]
    if extras.signal_types:
        table["declared_signal_types"] = [
            {"type": type, "subtypes": list(subtypes)} for type, subtypes in extras.signal_types
        ]
    if extras.lines:
        table |= {"source_format": extras.format, "source_lines": list(extras.lines)}
    return table


def _extras(table: dict[str, Any]) -> Extras | None:
    def relation(item: Any) -> tuple[str, str | None]:
        return _typed(item["name"], str), _typed(item["type"], str | None)

    def signal_type(item: Any) -> tuple[str, tuple[str, ...]]:
        subtypes = tuple(_typed(name, str) for name in _typed(item["subtypes"], list))
        return _typed(item["type"], str), subtypes

    lines = _layer(table, "source_lines", lambda line: _typed(line, str))
    extras = Extras(
        relations=_layer(table, "declared_relations", relation) or (),
        signal_types=_layer(table, "declared_signal_types", signal_type) or (),
        format=str(table.get("source_format")) if lines else None,
        lines=lines or (),
    )
    return None if extras == Extras() else extras


def _titles(table: dict[str, Any], span: Callable[[Any], Span]) -> tuple[Span, ...] | None:
    """Of a chain only its title is read; the rest is derived from the links."""
    chains = table.get("chains")
    if not isinstance(chains, list) or not all(isinstance(chain, dict) for chain in chains):
        return None
    if not any("title" in chain for chain in chains):
        return None
    titles = _layer(table, "chains", lambda c: None if c.get("title") is None else span(c["title"]))
    return tuple(filter(None, titles or ()))


def _layer(
    table: dict[str, Any], key: str, convert: Callable[[Any], _To]
) -> tuple[_To, ...] | None:
    items = table.get(key)
    if items is None:
        return None
    if not isinstance(items, list):
        raise FormatError(f'"{key}" is {items!r:.40}, but must be a list or null.')
    converted = []
    for index, item in enumerate(items):
        try:
            converted.append(convert(item))
        except (KeyError, TypeError, ValueError) as error:
            problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise FormatError(f"{key}[{index}] is {item!r:.80}: {problem}; correct it.") from None
    return tuple(converted)


def _typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise TypeError(f"{value!r:.40} is not of type {getattr(kind, '__name__', kind)}")
    return value


def _score(value: Any) -> float:
    if not -1e6 < _typed(value, int | float) < 1e6:  # NaN fails too
        raise TypeError(f"{value!r:.40} is out of range")
    return float(value)


def _id(value: Any) -> Any:
    if not isinstance(value, str | int):
        raise FormatError(f'"id" is {value!r:.40}, but must be a string or null.')
    return value


def _range(pair: Any) -> range:
    first, stop = pair
    return range(first, stop)


def _row(item: Any) -> Row:
    row = Row(
        _typed(item["first"], int),
        _typed(item["stop"], int),
        _typed(item["nuclearity"], str),
        _typed(item["relation"], str | None),
        _typed(item.get("confidence"), float | int | None),
        _typed(item.get("added", False), bool),
    )
    if row.relation is None and row.nuclearity != "NN":
        raise ValueError("only a node that joins several roots has no relation")
    return row


def _link(item: Any) -> Link:
    source, target = _typed(item["source"], int), _typed(item["target"], int)
    return Link(source, target, _typed(item.get("confidence"), float | int | None))


def _topic(item: Any, text: str, sentence_count: int | None) -> TopicMark:
    topic = TopicMark(
        _typed(item["annotator"], str),
        _typed(item["sentence"], int),
        item["kind"],
        _typed(item["text"], str),
        _typed(item.get("start"), int | None),
        _typed(item.get("end"), int | None),
    )
    if topic.kind not in ("object", "event"):
        raise ValueError("its kind must be object or event")
    if topic.sentence < 0 or (sentence_count is not None and topic.sentence >= sentence_count):
        raise ValueError("the document has no such sentence")
    if topic.start is not None and text[topic.start : topic.end] != topic.text:
        raise ValueError("its text is not at its offsets")
    return topic


def _edge(item: Any) -> SecondaryEdge:
    return SecondaryEdge(
        _range(item["source"]), _range(item["target"]), _typed(item["relation"], str)
    )
