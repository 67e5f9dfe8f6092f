"""A class for Ray Data's `map_batches`."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from rhetra._helpers.extras import require_extra
from rhetra.batch.job import Job
from rhetra.errors import InputError, RhetraWarning
from rhetra.formats.json_format import write_jsonl
from rhetra.inference.loading import MAX_LENGTH
from rhetra.inputs.request import Request
from rhetra.inputs.tables.records import id_of, text_of
from rhetra.text.layout import ParagraphMode, find_blocks

require_extra("ray", "rhetra.integrations.ray")

import numpy as np  # noqa: E402
import pandas  # noqa: E402
import pyarrow  # noqa: E402
import ray  # noqa: E402

__all__ = ["BatchParser"]

_DOCUMENT, _ERROR = "document", "error"
_EXACT_IN_A_FLOAT = 2**53


class BatchParser:
    """Adds two columns to a batch: `document`, in Rhetra's JSON, and `error`.

    In each row one of the two is the empty string. The model is loaded once, with a thread for
    each of the actor's CPUs. Without `id_field`, the ids are those of a column `id`, if it exists.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        text_field: str = "text",
        id_field: str | None = None,
        paragraphs: ParagraphMode = "auto",
        device: str = "cpu",
        max_length: int = MAX_LENGTH,
    ) -> None:
        find_blocks("", paragraphs)  # a wrong mode fails now, and not once for each text
        self._text_field, self._id_field, self._paragraphs = text_field, id_field, paragraphs
        name = None if model is None else os.fspath(model)
        self._job = Job(name, device, max_length, write_jsonl)
        self._parser = self._job.load(_assigned_cpus())

    def __call__(self, batch: Any) -> Any:
        """The batch may be in any of Ray's formats: NumPy, pandas or PyArrow."""
        names = batch.column_names if isinstance(batch, pyarrow.Table) else list(batch)
        for option, name in (("text_field", self._text_field), ("id_field", self._id_field)):
            if name is not None and name not in names:
                raise InputError(f"The batch has no column {name!r}, only {names}; set {option}.")
        if taken := [name for name in (_DOCUMENT, _ERROR) if name in names]:
            raise InputError(f"The batch already has a column {taken[0]!r}; rename it first.")
        texts = _values(batch[self._text_field])
        id_field = self._id_field or "id"
        ids = _values(batch[id_field]) if id_field in names else [None] * len(texts)
        _check_not_rounded(ids, id_field)
        rows = [self._parse(id, text) for id, text in zip(ids, texts, strict=True)]
        for index, name in enumerate((_DOCUMENT, _ERROR)):
            batch = _with_column(batch, name, [row[index] for row in rows])
        return batch

    def _parse(self, id: object, text: object) -> tuple[str, str]:
        try:
            request = Request(text_of(text), id_of(id), self._paragraphs)
        except InputError as error:
            return "", str(error)
        outcome = self._job.attempt(self._parser, request)
        for message in outcome.warnings:
            warnings.warn(message, RhetraWarning, stacklevel=1)
        if isinstance(outcome.result, InputError):
            return "", str(outcome.result)
        return outcome.result.removesuffix("\n"), ""


def _assigned_cpus() -> int:
    context: Any = ray.get_runtime_context() if ray.is_initialized() else None
    if context is None or context.get_actor_id() is None:
        return 1
    return max(1, int(context.get_assigned_resources().get("CPU", 1)))


def _values(column: Any) -> list[object]:
    if isinstance(column, pyarrow.ChunkedArray):
        return list(column.to_pylist())
    values = column.tolist() if hasattr(column, "tolist") else column
    return [None if value is pandas.NA else value for value in values]


def _check_not_rounded(ids: Sequence[object], field: str) -> None:
    """NumPy has no null integer, so Ray turns a column that has one into floats."""
    for id in ids:
        if isinstance(id, float) and abs(id) >= _EXACT_IN_A_FLOAT:
            raise InputError(
                f"The column {field!r} arrived as floats, so an id near {id:.0f} may have lost its "
                'last digits; give map_batches batch_format="pyarrow", or store ids as strings.'
            )


def _with_column(batch: Any, name: str, values: list[str]) -> Any:
    if isinstance(batch, pyarrow.Table):
        return batch.append_column(name, pyarrow.array(values, pyarrow.string()))
    if isinstance(batch, Mapping):
        return {**batch, name: np.array(values, dtype=object)}
    return batch.assign(**{name: values})
