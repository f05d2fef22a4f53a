"""From bytes to text: Unicode, or else the one code page that the user's programs save in."""

import codecs
import io
import locale
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from engine.phrases import quoted

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
WESTERN = "cp1252"
SAMPLE_BYTES = 200_000
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_FOREIGN_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f])*")


class UnknownEncoding(ValueError):
    """The file seems to be text, and another choice of `encoding` may read it."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} Give the option `encoding` the file's own, such as cp1250 or gbk, or save "
            "it again as UTF-8."
        )
        self.cause = cause


@dataclass(frozen=True)
class Decoding:
    codec: str = "utf-8"
    is_certain: bool = True  # false when the codec was guessed or asked for
    notes: tuple[str, ...] = ()

    @contextmanager
    def open(self, file: IO[bytes], name: str, errors: str = "strict") -> Iterator[IO[str]]:
        """The text from its start, without a mark and with plain line ends. `file` stays open."""
        file.seek(0)
        if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            file.seek(0)
        text = io.TextIOWrapper(file, self.codec, errors)
        try:
            yield text
        except UnicodeError:
            raise UnknownEncoding(
                f"{name} has text that is not in the encoding {self.codec}."
            ) from None
        finally:
            text.detach()


def find_decoding(
    file: IO[bytes], encoding: str | None, code_page: str | None, tick: Callable[[], None]
) -> Decoding:
    chosen = Decoding(encoding, is_certain=False) if encoding else None
    if chosen and _codec_name(chosen.codec).startswith("utf"):
        return chosen
    first = _first_beyond_ascii(file, tick)
    if first is None:
        return chosen or Decoding()
    import chardet

    file.seek(max(0, first - 2))  # the mark of UTF-32 can start with two zeros
    # Padded, as a last byte such as é would pass for UTF-8 cut short. Four bytes suit UTF-32.
    sample = file.read(SAMPLE_BYTES) + bytes(4)
    # A few words cannot tell code pages apart, so only Unicode is left to detection.
    found = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        include_encodings=UNICODE,
        no_match_encoding=None,
        compat_names=False,
    )
    if found["encoding"]:
        return Decoding(found["encoding"])
    if chosen:
        return chosen
    codec = _legacy_codec(code_page)
    file.seek(max(0, first - 30))
    word = _FOREIGN_WORD.search(file.read(200).decode(codec, "replace"))
    note = (
        f"The file is not in Unicode, so its encoding is taken to be {codec}, which gives "
        f"{quoted(word[0] if word else '')}. If that looks wrong, change the option `encoding`."
    )
    return Decoding(codec, is_certain=False, notes=(note,))


def _first_beyond_ascii(file: IO[bytes], tick: Callable[[], None]) -> int | None:
    start = file.seek(0)
    while block := file.read(SAMPLE_BYTES):
        if not block.isascii() and (found := _BEYOND_ASCII.search(block)):
            return start + found.start()
        start += len(block)
        tick()
    return None


def _legacy_codec(code_page: str | None) -> str:
    codec = _codec_name(code_page or locale.getencoding())
    if codec.startswith(("utf", "ascii")):
        return _legacy_codec(None) if code_page else WESTERN
    return codec


def _codec_name(encoding: str) -> str:
    try:
        b"\n\n\n\n".decode(encoding, "replace")  # only codecs for files of text allow this
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise UnknownEncoding(f"There is no text encoding “{encoding}”.") from None
