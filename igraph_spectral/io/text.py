"""Turn a local file, compressed or not, into text."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..runtime.memory import require_memory

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".graphmlz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_COMPRESSION_OF = {b"\x1f\x8b": ".gz", b"BZ": ".bz2", b"\xfd7": ".xz"}
_PIECE = 2**24
_BYTES_PER_CHARACTER = 8  # The text, its copies and what a parser makes of it.
_NOT_TEXT = "the file is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as 'CSV UTF-8')"


def content_suffix(path: Path) -> str:
    """Return the lower-case suffix, looking past that of a compression."""
    return (Path(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()


def read_r_bytes(path: Path) -> bytes:
    """Return the content of an R file, whose name does not say how it is compressed."""
    with path.open("rb") as stream:
        compression = _COMPRESSION_OF.get(stream.read(2), "")
    with _opened(path, compression, "rb") as stream:
        return b"".join(_pieces(stream))


def read_text(path: Path) -> str:
    """Return the content, decompressed and decoded, with every line ending in a line feed."""
    with _opened(path, path.suffix.lower(), "rt", encoding="utf-8-sig") as stream:
        text = "".join(_pieces(stream))
    if "\0" in text:
        raise ValueError(_NOT_TEXT)
    if not text or text.isspace():
        raise ValueError("the file is empty")
    return text if text.endswith("\n") else text + "\n"


@contextmanager
def _opened(
    path: Path, compression: str, mode: str, encoding: str | None = None
) -> Iterator[IO[Any]]:
    with _OPENERS.get(compression, open)(path, mode, encoding=encoding) as stream:
        try:
            yield stream
        except UnicodeDecodeError:
            raise ValueError(_NOT_TEXT) from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise ValueError(
                f"the file is damaged, or not compressed as {compression}: {error}"
            ) from None


def _pieces(stream: IO[Any]) -> Iterator[Any]:
    """Read piece by piece, since a small compressed file can hold more than fits."""
    size = 0
    while piece := stream.read(_PIECE):
        size += len(piece)
        require_memory(_BYTES_PER_CHARACTER * size, "the file's content", "read a part of it")
        yield piece
