"""Letting a caller's function travel in the pickle of the splitter that holds it."""

import pickle
from collections.abc import Callable
from typing import Any

from rhetra.errors import InputError


class PicklableFunction:
    """Stands in for a function in a pickle, and comes out of it as that function.

    `pickle` refuses lambdas and closures, which is what most token counters are.
    """

    def __init__(self, function: Callable[..., Any], option: str) -> None:
        import cloudpickle  # type: ignore[import-untyped]

        self._function = function
        try:
            self._pickled: bytes = cloudpickle.dumps(function)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"{option} cannot be pickled ({error}); give a function that is defined at the "
                "top of a module."
            ) from error

    def __call__(self, *arguments: Any) -> Any:
        """`copy.copy` takes the state that is meant for a pickle, and keeps it as it is."""
        return self._function(*arguments)

    def __reduce__(self) -> tuple[Callable[[bytes], Any], tuple[bytes]]:
        return pickle.loads, (self._pickled,)
