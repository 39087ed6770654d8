"""Telling whether two runs were given the same thing."""

from collections.abc import Iterator
from contextlib import suppress
from numbers import Number
from pickle import PicklingError
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from joblib.hashing import NumpyHasher


def digest(value: Any) -> str:
    """Return a hash that is the same in every process."""
    try:
        return str(_Hasher().hash(value))
    except PicklingError as error:
        raise ValueError(f"A checkpoint needs an estimator, a grid and scorers that pickle: {error}") from error


class _Hasher(NumpyHasher):
    """Knows a function by its code and what that reads, where joblib takes only its name, which all lambdas share."""

    def __init__(self) -> None:
        super().__init__(coerce_mmap=True)
        self._seen: set[FunctionType] = set()

    def save(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            is_new = value not in self._seen
            self._seen.add(value)
            value = value.__qualname__, is_new and list(_parts(value))
        elif isinstance(value, CodeType):
            value = value.co_code, value.co_consts, value.co_names
        elif isinstance(value, frozenset):
            value = set(value)  # which joblib sorts
        elif isinstance(value, np.generic):
            value = value.item()
        try:
            super().save(value)
        except TypeError as error:
            # joblib would take this for keys that cannot be sorted, and go on.
            raise PicklingError(str(error)) from error


def _parts(function: FunctionType) -> Iterator[Any]:
    yield function.__code__, function.__defaults__, function.__kwdefaults__
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not assigned yet
            yield cell.cell_contents
    for name in _names(function.__code__):
        value = function.__globals__.get(name)
        if _is_data(value) or (isinstance(value, FunctionType) and value.__module__ == function.__module__):
            yield name, value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _is_data(value: Any) -> bool:
    if isinstance(value, list | tuple | set | dict):
        return all(map(_is_data, value.items() if isinstance(value, dict) else value))
    return isinstance(value, Number | str | bytes | np.ndarray | np.generic)
