"""An input file's bytes, unpacked if gzipped, in blocks of bounded size."""

import gzip
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError

BLOCK_BYTES = 1 << 18
MAX_LINE_BYTES = 32 << 20
# Real dumps pack about 20 to 1. Small files are exempt, since they can do no harm.
MAX_EXPANSION = 200
EXEMPT_BYTES = 64 << 20


def blocks(path: Path, limit: int | None = None) -> Iterator[bytes]:
    """Raises InputError for a file that cannot be read to its end, or that holds more than `limit` bytes."""
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as stream:
            size = 0
            while block := stream.read(BLOCK_BYTES):
                size += len(block)
                check_expansion(path, size, limit)
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is a cut-off or damaged gzip file ({error}). Get it again.") from error
    except OSError as error:
        raise _unreadable(path, error) from error


def whole_content(path: Path, limit: int) -> bytes:
    """A file past the limit is refused before any of it is held. Only a packed one has to be read to know."""
    if is_gzipped(path):
        deque(blocks(path, limit), maxlen=0)
    else:
        check_expansion(path, path.stat().st_size, limit)
    return b"".join(blocks(path, limit))


def check_expansion(path: Path, size: int, limit: int | None) -> None:
    """Refuses a file whose content, of this size once unpacked, is too large."""
    if limit and size > limit:
        raise InputError(f"{path} holds more than the limit of {limit >> 20:,} MB. Split it.")
    if size > EXEMPT_BYTES and size > path.stat().st_size * MAX_EXPANSION:
        raise InputError(f"{path} unpacks to more than the limit of {MAX_EXPANSION} times its size.")


def line_blocks(path: Path) -> Iterator[bytes]:
    """Blocks that end where a line does."""
    rest = b""
    for block in blocks(path):
        end = (block.rfind(b"\n") + 1) or (block.rfind(b"\r") + 1)
        if end:
            yield rest + block[:end]
            rest = b""
        rest += block[end:]
        if len(rest) > MAX_LINE_BYTES:
            raise InputError(f"{path} has a line longer than the limit of {MAX_LINE_BYTES >> 20} MB.")
    yield rest


def first_bytes(path: Path, count: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(count)
    except OSError as error:
        raise _unreadable(path, error) from error


def is_gzipped(path: Path) -> bool:
    """Goes by content, because browsers unpack downloads and keep their names."""
    return first_bytes(path, 2) == b"\x1f\x8b"


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read: {error.strerror or error}.")
