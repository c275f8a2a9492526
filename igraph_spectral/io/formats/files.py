"""Open a local file, compressed or not, within the memory that there is."""

import bz2
import gzip
import lzma
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ...runtime.arguments import spelled
from ...runtime.memory import require_memory

_PIECE = 2**24
_MEMORY_PER_BYTE = 8  # The content, its copies and what a parser makes of it.


def read_bytes(file: Path) -> bytes:
    """Return the content, unpacked piece by piece: a small file can hold more than fits."""
    with file.open("rb") as raw, blaming_the_file("one compressed file"):
        start, pieces, size = raw.peek(8), [], max(file.stat().st_size, _PIECE)
        packed = (opener(raw) for mark, opener in _OPENERS.items() if re.match(mark, start))
        stream = next(packed, raw)
        check_size(file.stat().st_size)
        while piece := stream.read(size):  # A plain file is one piece, which `join` does not copy.
            pieces.append(piece)
            check_size(sum(map(len, pieces)))
    return b"".join(pieces)


def read_text(file: Path, encoding: str) -> str:
    """Return the content as text, with every line ending in a line feed."""
    try:
        text = read_bytes(file).decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"{spelled('encoding', encoding)} is not an encoding of text") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            f"the file is not {encoding.upper()} text; pass its encoding, such as "
            f"{spelled('encoding', 'cp1252')} or {spelled('encoding', 'utf-16')} from Windows, or "
            f"{spelled('format')} if it is not text"
        )
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") else text + "\n"


def check_size(unpacked: float) -> None:
    """Refuse a file whose content, of so many bytes, could not be read into memory."""
    require_memory(_MEMORY_PER_BYTE * unpacked, "the file's content", "read a part of it")


def check_archive(file: Path) -> None:
    """Apply `check_size` to the members of a zip archive."""
    with zipfile.ZipFile(file) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))


@contextmanager
def blaming_the_file(expected: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into a `ValueError`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They speak to the library's programmers.
            yield
    except (MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise ValueError(f"the file is damaged, or not {expected}: {error}") from None


def _only_member(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX/", name)]
    if len(names) != 1:
        raise ValueError(f"it holds {len(names)} files, such as {names[:3]}; unpack one")
    return archive.open(names[0])


_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"PK\x03\x04": _only_member,
}
