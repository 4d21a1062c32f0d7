"""Opens files that may be compressed with gzip, and may end anywhere."""
import gzip
import io
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from scree.readers.errors import ReadError


class UnfinishedGzip(io.RawIOBase):
    """Gives all that can be decompressed, where `gzip` alone would raise at a missing end."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = gzip.GzipFile(path)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._until_the_end():
            self._file.seek(offset, whence)
        return self._file.tell()

    def readinto(self, buffer: Any) -> int:
        with self._until_the_end():
            return self._file.readinto1(buffer)
        return 0

    @contextmanager
    def _until_the_end(self) -> Iterator[None]:
        try:
            yield
        except EOFError:
            pass
        except (gzip.BadGzipFile, zlib.error) as error:
            # That is how `gzip` reports a file that ends after the first byte of a frame.
            if not str(error).endswith(r"(b'\x1f')"):
                raise ReadError(self._path, f"the file cannot be decompressed: {error}") from error

    def close(self) -> None:
        self._file.close()
        super().close()


def open_bytes(path: Path) -> BinaryIO:
    return io.BufferedReader(UnfinishedGzip(path)) if path.suffix == ".gz" else path.open("rb")


def open_text(path: Path) -> io.TextIOWrapper:
    return io.TextIOWrapper(open_bytes(path), "utf-8-sig", "replace")


class Stretches:
    """Reads parts of a file by their offsets."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        # A seek in a gzip file decompresses all that it passes, so the next frame starts from the last.
        self._gzip: BinaryIO | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Stretches, (self.path,)

    def read(self, start: int, end: int) -> bytes:
        if self.path.suffix != ".gz":
            with self.path.open("rb") as file:
                return self._read(file, start, end)
        with self._lock:
            if self._gzip is None:
                self._gzip = open_bytes(self.path)
                weakref.finalize(self, self._gzip.close)
            return self._read(self._gzip, start, end)

    def _read(self, file: BinaryIO, start: int, end: int) -> bytes:
        file.seek(start)
        data = file.read(end - start)
        if len(data) < end - start:
            raise changed(self.path)
        return data


def changed(path: Path) -> ReadError:
    return ReadError(path, "the file has been rewritten since it was opened; read it again")
