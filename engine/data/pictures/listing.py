"""The files in a folder or a zip that may be pictures. Nothing is unpacked to disk."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from engine.data.pictures.sets import MOST_PICTURES, check_size

PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp"),
    *(".pgm", ".ppm", ".pbm"),
)
UNREAD_SUFFIXES = (".heic", ".heif", ".avif", ".svg", ".psd", ".dng", ".cr2", ".nef")
IDX_NAME = re.compile(r"(.*)(images|labels)[-._]idx[13][-._]ubyte(\.gz)?", re.I)
MOST_FILE_BYTES, MOST_ZIP_BYTES = 200_000_000, 8_000_000_000
MOST_FILES = 3 * MOST_PICTURES
DAMAGE = (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_HIDDEN = re.compile(r"\..+|__MACOSX|@eaDir|Thumbs\.db|desktop\.ini", re.I)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]  # its folders and its name, below the top
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_picture(self) -> bool:
        return self.parts[-1].lower().endswith(PICTURE_SUFFIXES + UNREAD_SUFFIXES)

    @property
    def is_idx(self) -> bool:
        return bool(IDX_NAME.fullmatch(self.parts[-1]))


def holds_pictures(path: Path) -> bool:
    """A folder, a picture, an IDX file, or a zip that is mostly of those."""
    if path.is_dir() or (path.is_file() and _is_picture_or_idx(path.name)):
        return True
    if path.suffix.lower() != ".zip":
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            names = [parts[-1] for own in archive.namelist() if (parts := _parts_of(own))]
    except (*DAMAGE, ValueError):  # the reader of tables names the damage
        return False
    stems = [own.partition(".")[0] for own in names if _is_picture_or_idx(own)]
    beside = set(stems)  # a picture's notes and boxes have its name
    others = sum(own.partition(".")[0] not in beside for own in names)
    return len(stems) == len(names) > 0 or (len(stems) > 1 and 2 * len(stems) > others)


def with_its_set(path: Path) -> Path:
    """One IDX file stands for its folder, where the others are."""
    return path.parent if path.is_file() and IDX_NAME.fullmatch(path.name) else path


def _is_picture_or_idx(name: str) -> bool:
    entry = Entry((name,), 0, io.BytesIO)
    return entry.is_picture or entry.is_idx


def _parts_of(name: str) -> tuple[str, ...]:
    """Nothing for a folder, or for a system's own files."""
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return () if name.endswith(("/", "\\")) or any(map(_HIDDEN.fullmatch, parts)) else parts


@contextmanager
def entries_in(path: Path, tick: Callable[[], object]) -> Iterator[list[Entry]]:
    """In the order of their names. They can be opened until this ends."""
    if not path.exists():
        raise ValueError(f"{path} cannot be opened: there is no such file.")
    if path.is_dir():
        yield sorted(_in_folder(path, tick), key=lambda own: own.parts)
    elif path.suffix.lower() != ".zip":
        yield [Entry((path.name,), path.stat().st_size, partial(io.FileIO, path))]
    else:
        try:
            archive = zipfile.ZipFile(path)
        except (*DAMAGE, ValueError):
            raise ValueError(f"{path.name} is a damaged or incomplete zip.") from None
        with archive:
            yield sorted(_in_zip(archive, path.name), key=lambda own: own.parts)


def _in_folder(top: Path, tick: Callable[[], object]) -> Iterator[Entry]:
    count, visited = 0, {top.resolve()}
    for folder, subfolders, names in os.walk(top, followlinks=True):
        tick()
        real = {own: Path(folder, own).resolve() for own in sorted(subfolders)}
        subfolders[:] = [own for own in real if _parts_of(own) and real[own] not in visited]
        visited.update(real.values())
        if (count := count + len(names) + 1) > MOST_FILES:
            check_size(top.name, count)
        for file in (Path(folder, name) for name in names if _parts_of(name)):
            if file.is_file():
                parts = file.relative_to(top).parts
                yield Entry(parts, file.stat().st_size, partial(io.FileIO, file))


def _in_zip(archive: zipfile.ZipFile, name: str) -> Iterator[Entry]:
    members = archive.infolist()
    if sum(own.file_size for own in members) > MOST_ZIP_BYTES:
        raise ValueError(f"{name} unpacks to more than the limit of {MOST_ZIP_BYTES / 1e9:g} GB.")
    for member in members:
        if member.flag_bits & 1:
            raise ValueError(f"{name} is encrypted with a password. Unpack it first.")
        # Python unpacks the rarer methods with no bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed by a method that Heni does not read. Unpack it.")
        if parts := _parts_of(_name_of(member)):
            yield Entry(parts, member.file_size, partial(archive.open, member))


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so."""
    try:
        return (
            member.filename
            if member.flag_bits & 0x800
            else member.filename.encode("cp437").decode()
        )
    except UnicodeError:
        return member.filename
