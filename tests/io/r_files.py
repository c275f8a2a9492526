"""Write the bytes that R's `serialize` gives for a sparse matrix, as R Internals describes them."""

import gzip
import struct

_NULL, _SYMBOL, _PAIR, _CHARACTERS, _INTEGERS, _REALS, _STRINGS, _LIST = (
    254,
    1,
    2,
    9,
    13,
    14,
    16,
    19,
)
_S4_OBJECT_WITH_SLOTS = 25 | 1 << 8 | 1 << 9 | 1 << 16
_HAS_TAG, _UTF8 = 1 << 10, 1 << 15


def sparse_matrix(csc, row_names=None, column_names=None, kind="dgCMatrix", shape=None):
    slots = {
        "i": _integers(csc.indices),
        "p": _integers(csc.indptr),
        "Dim": _integers(shape or csc.shape),
        "Dimnames": _pack(_LIST, 2) + _strings(row_names) + _strings(column_names),
        "x": _pack(_REALS, csc.nnz) + csc.data.astype(">f8").tobytes(),
        "class": _strings([kind]),
    }
    return _pack(_S4_OBJECT_WITH_SLOTS) + _pairs(slots)


def rds(value):
    return gzip.compress(_stream(value))


def rdata(**objects):
    return gzip.compress(b"RDX2\n" + _stream(_pairs(objects)))


def _stream(value):
    return b"X\n" + _pack(2, 0x040300, 0x020300) + value


def _pack(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def _integers(values):
    return _pack(_INTEGERS, len(values), *values)


def _characters(text):
    return _pack(_CHARACTERS | _UTF8, len(text.encode())) + text.encode()


def _strings(texts):
    if texts is None:
        return _pack(_NULL)
    return _pack(_STRINGS, len(texts)) + b"".join(map(_characters, texts))


def _pairs(values):
    tag = _pack(_PAIR | _HAS_TAG, _SYMBOL)
    return b"".join(tag + _characters(name) + value for name, value in values.items()) + _pack(
        _NULL
    )
