"""Dataclasses to JSON and back, for the store, the keepers and the commands."""

import dataclasses
import json
import typing
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any

type _Reader = Callable[[Any], Any]


def dumps(record: object) -> str:
    return _ENCODER.encode(record)


def loads[T](kind: type[T], text: str | bytes) -> T:
    """Fields that the text lacks take their defaults, so a record can gain fields without a new store format."""
    return decode(kind, json.loads(text))


def decode[T](kind: type[T], data: object) -> T:
    record: T = _reader(typing.cast(Any, kind))(data)
    return record


def _plain(record: Any) -> object:
    if isinstance(record, bytes):
        return record.hex()
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False)


@cache
def _reader(kind: Any) -> _Reader:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Union:
        some = _reader(arguments[0])
        return lambda data: None if data is None else some(data)
    if origin in (tuple, list):
        item = _reader(arguments[0])
        return lambda data: origin(map(item, data))
    if origin is dict:
        value = _reader(arguments[1])
        return lambda data: {key: value(data[key]) for key in data}
    if kind is bytes:
        return bytes.fromhex
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        readers = {name: _reader(hint) for name, hint in typing.get_type_hints(kind).items()}
        return lambda data: kind(**{name: readers[name](data[name]) for name in data if name in readers})
    return lambda data: data
