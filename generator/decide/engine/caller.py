"""Calls a compiled program at a fraction of the cost of a direct call.

wasmtime's Python binding spends most of a call on converting arguments, and holds the GIL meanwhile. So they
go through a small memory, to a function that takes none.
"""

import ctypes
import struct
from functools import cache
from types import SimpleNamespace

import wasmtime

_REQUEST, _ANSWER = struct.Struct("<5I"), struct.Struct("<q")
_NO_VALUES = SimpleNamespace(params=(), results=())  # the binding would ask for the type at each call
_TEXT = """(module
(memory (export "memory") 1 1)
(table (export "table") 0 funcref)
(func (export "call")
  (i64.store (i32.const 0) (call_indirect (param i32 i32 i32 i32) (result i64)
    (i32.load (i32.const 4)) (i32.load (i32.const 8)) (i32.load (i32.const 12)) (i32.load (i32.const 16))
    (i32.load (i32.const 0))))))"""


@cache
def _module(engine: wasmtime.Engine) -> wasmtime.Module:
    return wasmtime.Module(engine, _TEXT)


def bytes_of(store: wasmtime.Store, memory: wasmtime.Memory, size: int) -> memoryview:
    """A view of the memory. It is valid while the store lives and the memory does not grow."""
    address = ctypes.addressof(memory.data_ptr(store).contents)
    return memoryview((ctypes.c_ubyte * size).from_address(address)).cast("B")


class Caller:
    """Calls functions that take four i32s and return an i64."""

    def __init__(self, store: wasmtime.Store) -> None:
        exports = wasmtime.Instance(store, _module(store.engine), []).exports(store)
        memory, table, call = exports["memory"], exports["table"], exports["call"]
        assert isinstance(memory, wasmtime.Memory) and isinstance(table, wasmtime.Table)
        assert isinstance(call, wasmtime.Func)
        call.type = lambda _: _NO_VALUES  # type: ignore[method-assign,assignment,return-value]
        self._store, self._table, self._call = store, table, call
        self._bytes = bytes_of(store, memory, _REQUEST.size)
        self._slots: dict[wasmtime.Func, int] = {}

    def __call__(self, function: wasmtime.Func, *arguments: int) -> int:
        if function not in self._slots:
            self._slots[function] = self._table.grow(self._store, 1, function)
        _REQUEST.pack_into(self._bytes, 0, self._slots[function], *arguments)
        self._call(self._store)
        return int(_ANSWER.unpack_from(self._bytes)[0])
