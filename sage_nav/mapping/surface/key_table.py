"""Numbers integer keys in the order in which a kernel first meets them.

Numba's typed dictionary does the same, in five times the memory.
"""

from __future__ import annotations

import numpy as np
from numba import njit

from sage_nav.geometry import Array

TableArrays = tuple[Array, Array, Array]

_EMPTY = -1


class KeyTable:
    """A hash table with linear probing."""

    def __init__(self) -> None:
        self.keys = np.zeros(0, np.int64)  # by number, with room to spare
        self._slots, self._count = np.full(1, _EMPTY, np.int32), np.zeros(1, np.int64)

    def __len__(self) -> int:
        return int(self._count[0])

    def arrays(self) -> TableArrays:
        """For `number_of`, until room is next made."""
        return self._slots, self.keys, self._count

    def make_room(self, new_keys: int) -> None:
        needed = len(self) + new_keys
        self.keys.resize(needed, refcheck=False)
        if 1.5 * needed > len(self._slots):
            self._slots = np.full(2 ** int(1.5 * needed).bit_length(), _EMPTY, np.int32)
            _enter_again(self.arrays())


@njit(cache=True, inline="always")
def number_of(key: int, table: TableArrays) -> int:
    slots, keys, count = table
    slot = ((key ^ key >> 29) * 0x2545F4914F6CDD1D) >> 32 & (len(slots) - 1)
    while slots[slot] != _EMPTY and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    if slots[slot] == _EMPTY:
        slots[slot], keys[count[0]] = count[0], key
        count[0] += 1
    return slots[slot]


@njit(cache=True, nogil=True)
def _enter_again(table: TableArrays) -> None:
    _, keys, count = table
    held, count[0] = count[0], 0
    for key in keys[:held]:
        number_of(key, table)
