"""Files that hold no table that Heni reads, named by their content with what to do instead."""

import re

SIGNATURE_BYTES = 512
_CONTROL = r"[\x00-\x08\x0e-\x1a]"
_NOT_TEXT = rf"(?=.*{_CONTROL})"  # a table may have a first column called PAR1
_PICTURES = {
    "PNG": r"\x89PNG",
    "JPEG": r"\xff\xd8\xff",
    "GIF": rf"GIF8[79]a{_NOT_TEXT}",
    "BMP": r"BM.{4}\x00{4}",
    "TIFF": r"II[*+]\x00|MM\x00[*+]",
    "WebP": r"RIFF.{4}WEBP",
    "HEIC": r"\x00...ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    "AVIF": r"\x00...ftypavi[fs]",
}
_OTHERS = {
    rf"PAR[1E]{_NOT_TEXT}": (
        "{name} is a Parquet file, which Heni does not read. Save it as CSV; in Python, "
        'pandas.read_parquet(file).to_csv("table.csv", index=False) does that.'
    ),
    rf"\$FL[23](?:@\(#\)|{_NOT_TEXT})": (
        "{name} is an SPSS file, which Heni does not read. Open it in SPSS, PSPP or jamovi and "
        "save it as CSV or .xlsx."
    ),
    r"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY&SY|.{257}ustar[\x00 ]": (
        "{name} is a kind of archive that Heni does not open. Unpack it and choose the table in it."
    ),
}
_DOCUMENT = re.compile(r"\s*(<!doctype|<html|<\?xml|<table|%PDF|\{\\rtf)", re.I)

PICTURE_ADVICE = "To learn from pictures, choose a folder or zip with a subfolder for each class."


def picture_kind(start: bytes) -> str:
    return next((kind for kind, mark in _PICTURES.items() if _starts_with(start, mark)), "")


def check_signature(start: bytes, name: str) -> None:
    if kind := picture_kind(start):
        raise ValueError(f"{name} is a picture ({kind}), not a table. {PICTURE_ADVICE}")
    for mark, message in _OTHERS.items():
        if _starts_with(start, mark):
            raise ValueError(message.format(name=name))


def check_text(start: str, name: str) -> None:
    if _DOCUMENT.match(start):
        raise ValueError(
            f"{name} is not a table but a web page or another kind of document. "
            "Save its table as CSV or .xlsx."
        )
    if len(re.findall(_CONTROL, start)) > 1 + len(start) / 50:
        raise ValueError(
            f"{name} is not a table: it is a binary file. Save its table as CSV in UTF-8, or as "
            ".xlsx."
        )


def _starts_with(start: bytes, mark: str) -> bool:
    return bool(re.match(mark.encode(), start, re.DOTALL))
