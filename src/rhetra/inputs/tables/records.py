"""A table's rows, whichever format holds them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rhetra.errors import InputError


class Fields(NamedTuple):
    """The fields that the caller named."""

    text: str | None = None
    id: str | None = None

    @property
    def are_named(self) -> bool:
        return self != (None, None)

    @property
    def text_name(self) -> str:
        return "text" if self.text is None else self.text

    @property
    def id_name(self) -> str:
        return "id" if self.id is None else self.id


USUAL_FIELDS = Fields()


class Record(NamedTuple):
    """One row of a table of texts, before its values are checked."""

    number: int
    """From 1: the line in JSON Lines, and the row under the header in the others."""
    place: str
    text: object
    id: object
    fraction: float
    """About how much of the file has been read."""
    whole: Mapping[str, Any] = {}
    """All of a JSON object."""


class MissingFieldError(InputError):
    def __init__(self, place: str, kind: str, wanted: str, names: Iterable[str]) -> None:
        found = ", ".join(f"{name!r:.40}" for name in names) or "nothing"
        super().__init__(
            f"{place}: there is no field {wanted!r}, only {found:.300}; name the one that holds "
            f"the {kind} with --{kind}-field."
        )


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """The name itself, or else one that differs only in case and in white space around it."""
    close = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return wanted if wanted in close else next(iter(close), None)


def find_columns(names: list[str], fields: Fields, place: str) -> tuple[str, str | None]:
    """The columns of the text and of the id. One that was not named may lack the id."""
    text, id = find_name(names, fields.text_name), find_name(names, fields.id_name)
    if text is None:
        raise MissingFieldError(place, "text", fields.text_name, names)
    if id is None and fields.id is not None:
        raise MissingFieldError(place, "id", fields.id, names)
    for name in (text, id):
        if name is not None and names.count(name) > 1:
            raise InputError(f"{place}: two columns are named {name!r}; rename one.")
    return text, id


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or _is_nan(value):
        raise InputError("the text is null; give one, or remove the record.")
    raise InputError(f"the text is {value!r:.60}, of type {type(value).__name__}; give a string.")


def id_of(value: object) -> str | None:
    """Always a string, so that a table gives the same documents in every format."""
    if isinstance(value, list | dict):
        raise InputError(f"the id is {value!r:.60}; give a string or a number.")
    if value is None or _is_nan(value):
        return None
    if isinstance(value, float) and value.is_integer():  # pandas, in a column with a gap
        return str(int(value))
    if isinstance(value, bytes):
        is_text = value.isascii() and value.decode().isprintable()
        return (value.decode() if is_text else value.hex()) or None
    return str(value) or None


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and value != value
