import bz2
import gzip
import io
import json
import tracemalloc
import zipfile

import pytest
from PIL import Image

from engine.data.tables import reading
from tests.table_files import PLAIN, ROWS, grid, read, xlsx, zipped

PACKED = gzip.compress(PLAIN.encode(), mtime=0)
FORMS = {
    "text": PLAIN.encode("utf-16"),
    "workbook": xlsx(ROWS),
    "json": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]).encode(),
    "gzip": PACKED,
}


def picture(kind):
    data = io.BytesIO()
    Image.new("RGB", (4, 4)).save(data, kind)
    return data.getvalue()


def encrypted():
    data = bytearray(zipped({"a.csv": PLAIN}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("held", [0, 10**6], ids=["large", "small"])
def test_a_packed_table_of_any_form_is_read(form, held, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.data.tables.archives.HELD_BYTES", held)
    for data in (gzip.compress(FORMS[form]), zipped({"fruit": FORMS[form]})):
        shares = []
        table = read(tmp_path, data, progress=shares.append)
        assert (table.name, grid(table)) == ("table", ROWS)
        assert shares == sorted(shares)


def test_what_lies_beside_the_table_is_left_out(tmp_path):
    clutter = ["d/", "__MACOSX/d/._a.csv", "d/.DS_Store", "README.txt", "LICENSE", "a.names"]
    files = {**dict.fromkeys(clutter, ""), "plot.png": picture("PNG"), "d/licenses.csv": PLAIN}
    table = read(tmp_path, zipped(files))
    assert grid(table) == ROWS
    assert "d/licenses.csv" in table.notes[0]
    assert "README.txt" in table.notes[1]


BAD = {
    "train.csv, test.txt": zipped({"train.csv": PLAIN, "test.txt": PLAIN}),
    "no files": zipped({}),
    "encrypted": encrypted(),
    "packed by a method": zipped({"a.csv": PLAIN}, zipfile.ZIP_BZIP2),
    "incomplete archive": PACKED[:-12],
    "damaged or incomplete": zipped({"a.csv": PLAIN}, zipfile.ZIP_STORED).replace(b"47", b"48", 1),
    "within archives": gzip.compress(gzip.compress(PACKED)),
    "kind of archive": bz2.compress(PLAIN.encode()),
    "archive of pictures": zipped({"README": "Cats", "1": picture("PNG"), "2": picture("JPEG")}),
    "Parquet.*CSV": b"PAR1\x15\x04\x15\x10PAR1",
    "SPSS.*CSV": b"$FL2@(#) IBM SPSS STATISTICS\x02\0\0\0",
    "a.zsav in table is an SPSS": zipped({"a.zsav": b"$FL3@(#) IBM SPSS\x02\0\0\0"}),
    "picture .HEIC": b"\0\0\0\x18ftypheic\0\0\0\0",
    **{f"picture .{k}": picture(k) for k in ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WebP")},
}


@pytest.mark.parametrize("cause", BAD)
def test_a_file_with_no_one_table_is_named(cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, BAD[cause])


@pytest.mark.parametrize("name", ["PAR1", "BMI", "GIF89a", "$FL2"])
def test_a_name_that_starts_like_a_signature_is_a_name(name, tmp_path):
    assert read(tmp_path, PLAIN.replace("size", name)).names[0] == name


def test_an_archive_past_the_limit_is_refused_without_taking_the_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 20_000_000)
    # The last gzip states only the size of its last part.
    parts = gzip.compress(bytes(10**6)) * 30
    for data in (zipped({"a.csv": bytes(30_000_000)}), gzip.compress(bytes(30_000_000)), parts):
        tracemalloc.start()
        with pytest.raises(ValueError, match="unpacks to more than the limit"):
            read(tmp_path, data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 10_000_000


def test_the_new_forms_are_offered_when_opening():
    assert {".arff", ".json", ".jsonl", ".gz", ".zip"} <= set(reading.TABLE_SUFFIXES)
