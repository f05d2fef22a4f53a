"""Writing a file so that it is either wholly new or wholly as it was."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    """A file beside `path` that takes its place once it is complete. Failure is a ValueError."""
    target = Path(path).resolve()
    draft = target.parent / f".{target.name[:100]}.{token_hex(4)}.part"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ValueError(f"Could not write {path}: {error.strerror or error}.") from None


def write_atomically(path: str | PathLike[str], content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def check_destination(
    path: str | PathLike[str], source: str | PathLike[str] | None, suffixes: Sequence[str] = ()
) -> None:
    """Refuse, before the work is done, a name that is wrong or that is the `source` itself."""
    path = Path(path)
    if suffixes and path.suffix.lower() not in suffixes:
        raise ValueError(f"The name “{path}” must end in {' or '.join(suffixes)}.")
    if not path.resolve().parent.is_dir():
        raise ValueError(f"Could not write {path}: there is no folder {path.parent}.")
    if source and Path(source).exists() and path.exists() and path.samefile(source):
        raise ValueError(f"{path} is the file that was read. Choose another name.")
