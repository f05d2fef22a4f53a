"""The one table inside a gzip or zip file, unpacked as it is read."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, cast

from engine.data.tables import records
from engine.data.tables.refusals import PICTURE_ADVICE, SIGNATURE_BYTES, picture_kind
from engine.data.tables.table import check_size
from engine.phrases import listed

GZIP = b"\x1f\x8b"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty one
HELD_BYTES = 20_000_000  # a larger table is unpacked again for each pass, to spare memory
FILES_JUDGED = 200
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, UnicodeDecodeError)
_DOCUMENT_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|(Thumbs\.db|desktop\.ini)$)|/$", re.I)
_ABOUT = re.compile(
    r"(.*read[-_ ]?me.*|.*licen[cs]e.*|copying|notice|citation|changelog|index|notes?|about"
    r"|(data[-_ ])?description|codebook)",
    re.I,
)


@dataclass(frozen=True)
class Unpacked:
    file: IO[bytes]
    size: int
    name: str  # for messages
    notes: tuple[str, ...] = ()


def is_archive(file: IO[bytes], start: bytes, name: str) -> bool:
    """Workbooks and other documents are zips too, but with parts of their own."""
    if not start.startswith(ZIP):
        return start.startswith(GZIP)
    with _naming_damage(name), zipfile.ZipFile(file) as archive:
        return _DOCUMENT_PARTS.isdisjoint(archive.namelist())


@contextmanager
def unpack(
    file: IO[bytes], name: str, most: int, suffixes: Sequence[str], tick: Callable[[], None]
) -> Iterator[Unpacked]:
    """`most` is the limit in bytes. Among several files, `suffixes` tell tables from the rest."""
    file.seek(0)
    with _naming_damage(name):
        if file.read(len(GZIP)) == GZIP:
            file.seek(-min(4, file.seek(0, io.SEEK_END)), io.SEEK_END)
            stated = int.from_bytes(file.read(), "little")
            file.seek(0)
            with gzip.GzipFile(fileobj=file, mode="rb") as stream:
                yield Unpacked(*_measured(cast(IO[bytes], stream), name, stated, most, tick), name)
            return
        with zipfile.ZipFile(file) as archive:
            member, others = _choose(archive, name, suffixes)
            notes = [f"This is {member.filename}, from the archive {name}."]
            if others:
                notes.append(f"The archive's other files are left out: {listed(others, 5)}.")
            if member.file_size > most:
                raise ValueError(f"{name} unpacks to more than the limit of {most / 1e9:g} GB.")
            with _open(archive, member, name) as packed:
                content = _measured(packed, name, member.file_size, most, tick)
                yield Unpacked(*content, f"{member.filename} in {name}", tuple(notes))


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, NotImplementedError):
        raise ValueError(
            f"{name} is a damaged or incomplete archive or workbook. Download or save it again."
        ) from None


def _measured(
    stream: IO[bytes], name: str, stated: int, most: int, tick: Callable[[], None]
) -> tuple[IO[bytes], int]:
    """The content and its true size. One pass that keeps nothing finds damage and excess."""
    size = lines = 0
    while block := stream.read(1_000_000):
        size, lines = size + len(block), lines + block.count(b"\n")
        if size > records.MOST_BYTES:  # a smaller file may be JSON, with many lines to a row
            check_size(name, lines, 1)
        # A file that is cut off states any size, so a small one is read on to its break.
        if size > most or (size > HELD_BYTES and stated > most):
            raise ValueError(
                f"{name} unpacks to more than the limit of {most / 1e9:g} GB, or is damaged."
            )
        tick()
    stream.seek(0)
    return io.BytesIO(stream.read()) if size <= HELD_BYTES else stream, size


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if member.flag_bits & 1:
        raise ValueError(f"{name} is encrypted with a password. Unpack it and choose the table.")
    if member.header_offset < 0:
        raise zipfile.BadZipFile
    # Python unpacks the rarer methods with no bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(
            f"{name} is packed by a method that Heni does not read. Unpack it and choose the table."
        )
    return archive.open(member)


def _choose(
    archive: zipfile.ZipFile, name: str, suffixes: Sequence[str]
) -> tuple[zipfile.ZipInfo, list[str]]:
    """The table, and the names of the files beside it."""
    files = [file for file in archive.infolist() if not _CLUTTER.search(_path(file))]
    if not files:
        raise ValueError(f"{name} is an archive with no files in it.")
    if any(file.filename.endswith(".iwa") for file in files):
        raise ValueError(f"{name} is a document of Apple's Numbers. Export it as CSV or .xlsx.")
    content = [file for file in files if not _is_about(file)] or files
    named = [file for file in content if _path(file).lower().endswith(tuple(suffixes))]
    bare = [file for file in content if not PurePosixPath(_path(file)).suffix]
    candidates = named + bare if named else content
    pictures = {file for file in candidates[:FILES_JUDGED] if _is_picture(archive, file, name)}
    tables = [file for file in candidates if file not in pictures]
    if not tables or len(pictures) > FILES_JUDGED / 2:
        raise ValueError(f"{name} is an archive of pictures, not a table. {PICTURE_ADVICE}")
    if len(tables) > 1:
        names = listed([file.filename for file in tables], 10)
        raise ValueError(
            f"{name} holds several files that could be the table: {names}. Unpack it and choose "
            "one."
        )
    return tables[0], [file.filename for file in files if file is not tables[0]]


def _path(file: zipfile.ZipInfo) -> str:
    return file.filename.replace("\\", "/")


def _is_about(file: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(_path(file).lower())
    is_prose = path.suffix in (".md", ".rst", ".names", ".pdf", ".html", ".doc", ".docx", ".rtf")
    return is_prose or (path.suffix in ("", ".txt") and bool(_ABOUT.fullmatch(path.stem)))


def _is_picture(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bool:
    with _open(archive, member, name) as file:
        return bool(picture_kind(file.read(SIGNATURE_BYTES)))
