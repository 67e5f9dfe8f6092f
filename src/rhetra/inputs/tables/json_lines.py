"""JSON Lines: an object a line."""

import json
from collections.abc import Iterator
from itertools import chain

from rhetra.errors import InputError
from rhetra.inputs.tables.lines import Lines, check_decoded
from rhetra.inputs.tables.records import Fields, MissingFieldError, Record, find_name

_MOST_HELD = 100


def read_json_lines(lines: Lines, name: str, fields: Fields) -> Iterator[Record | InputError]:
    """A file with no good line gets one error, since its name or the field's is what is wrong."""
    found = _each_line(lines, name, fields)
    held: list[InputError] = []
    count = 0
    try:
        for item in found:
            if isinstance(item, Record):
                break
            count += 1
            if count <= _MOST_HELD:
                held.append(item)
        else:
            if count > 1:
                held[0].args = (f"{held[0]} None of its {count:,} lines could be used.",)
            yield from held[:1]
            return
    except Exception:  # the file broke off
        yield from held
        raise
    if count > _MOST_HELD:
        held.append(InputError(f"{item.place}: the {count:,} lines before this one all failed."))
    yield from chain(held, [item], found)


def _each_line(lines: Lines, name: str, fields: Fields) -> Iterator[Record | InputError]:
    for line in lines:
        place = f"{name}, line {lines.number}"
        try:
            if line is None:
                raise InputError(f"{place}: it is past {lines.longest:,} characters; split it.")
            # Files that were joined with `cat` have a byte order mark at each joint.
            if line := line.lstrip("\ufeff").strip():
                table = _parse(check_decoded(line, place), place)
                text, id = find_name(table, fields.text_name), find_name(table, fields.id_name)
                if text is None:
                    raise MissingFieldError(place, "text", fields.text_name, table)
                id_value = None if id is None else table[id]
                yield Record(lines.number, place, table[text], id_value, lines.fraction, table)
        except InputError as error:
            yield error


def _parse(line: str, place: str) -> dict[str, object]:
    try:
        table = json.loads(line, strict=False)  # a bare tab in a text does no harm
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place}: not valid JSON ({getattr(error, 'msg', error)}); give a whole object a line."
        ) from None
    if not isinstance(table, dict):
        raise InputError(f'{place}: found {line!r:.40}; give one object a line: {{"text": …}}.')
    return table
