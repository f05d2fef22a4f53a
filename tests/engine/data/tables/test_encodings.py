import codecs
import gzip

import numpy as np
import pytest

import engine
from engine.data.tables import reading
from engine.data.tables.reading import read_table
from tests.table_files import PLAIN, ROWS, grid, read, xlsx


@pytest.fixture(autouse=True)
def system(monkeypatch):
    def use(code_page):
        monkeypatch.setattr("locale.getencoding", lambda: code_page)

    use("UTF-8")
    return use


def with_word(word):
    return f"{PLAIN}5.5,60,{word}"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("word", ["CO₂", "µ", "Ω", "😀", "ǂ", '<meta charset="cp1252">é'])
@pytest.mark.parametrize("code_page", ["UTF-8", "cp936"])
def test_unicode_is_read_as_written(word, codec, code_page, system, tmp_path):
    system(code_page)
    table = read(tmp_path, with_word(word).encode(codec))
    assert (grid(table)[-1][-1], table.encoding, table.notes) == (word, "", ())


@pytest.mark.parametrize("codec", ["utf-16-be", "utf-32-be"])
def test_the_mark_gives_the_order_of_bytes(codec, tmp_path):
    assert grid(read(tmp_path, f"\ufeff{PLAIN}".encode(codec))) == ROWS


@pytest.mark.parametrize("offset", [199_999, 200_000, 400_001])
def test_a_lone_letter_far_down_is_read(offset, tmp_path):
    start = PLAIN + f"1,2,{'a' * 995}\n" * (offset // 1000 - 1) + "1,2,"
    assert grid(read(tmp_path, start.ljust(offset, "x") + "₂\n"))[-1][-1].endswith("x₂")


@pytest.mark.parametrize(
    ("code_page", "codec", "word"),
    [
        ("cp1250", "cp1250", "jabłko"),
        ("cp1251", "cp1251", "яблоко"),
        ("cp936", "gbk", "苹果"),
        ("cp932", "cp932", "りんご"),
        ("cp932", "cp932", "±"),
        ("cp950", "cp950", "蘋果"),
        ("cp720", "cp720", "تفاح"),
        ("UTF-8", "cp1252", "café"),
        ("ANSI_X3.4-1968", "cp1252", "crème"),
    ],
)
def test_other_text_is_in_the_systems_code_page(code_page, codec, word, system, tmp_path):
    system(code_page)
    table = read(tmp_path, with_word(word).encode(codec))
    assert (grid(table)[-1][-1], table.encoding) == (word, codec)
    assert all(part in table.notes[0] for part in (codec, f"“{word}”", "`encoding`"))


def test_a_given_code_page_replaces_the_systems_but_not_unicode(tmp_path):
    for codec, named in [("cp1250", "cp1250"), ("utf-8", "")]:
        table = read(tmp_path, with_word("jabłko").encode(codec), code_page="cp1250")
        assert (grid(table)[-1][-1], table.encoding) == ("jabłko", named)
    table = read(tmp_path, with_word("café").encode("cp1252"), code_page="utf-16-le")
    assert table.encoding == "cp1252"


@pytest.mark.parametrize(
    ("codec", "mark"),
    [("cp1250", b""), ("cp1250", codecs.BOM_UTF8), ("utf-8", codecs.BOM_UTF8)]
    + [("utf-16-le", mark) for mark in (b"", codecs.BOM_UTF16_LE)],
)
def test_a_chosen_encoding_is_used(codec, mark, tmp_path):
    text = with_word("jabłko").replace("size", '"size"')
    for data in (mark + text.encode(codec), gzip.compress(mark + text.encode(codec))):
        table = read(tmp_path, data, encoding=codec)
        assert grid(table) == [*ROWS, ["5.5", "60", "jabłko"]]
        assert (table.encoding, table.notes) == (codec, ())


def test_a_workbook_needs_no_encoding(tmp_path):
    table = read(tmp_path, xlsx(ROWS), encoding="no such")
    assert (grid(table), table.encoding) == (ROWS, "")


@pytest.mark.parametrize("codec", ["klingon", "hex", "rot13", "zlib", "idna", "undefined"])
def test_an_encoding_must_be_one_for_text(codec, tmp_path):
    with pytest.raises(ValueError, match=f"no text encoding “{codec}”"):
        read(tmp_path, PLAIN, encoding=codec)


@pytest.mark.parametrize("options", [{}, {"encoding": "utf-8"}, {"encoding": "ascii"}])
def test_text_that_does_not_fit_asks_for_an_encoding(options, tmp_path):
    with pytest.raises(reading.UnknownEncoding, match="`encoding`"):
        read(tmp_path, with_word("Ťuk").encode("cp1250"), **options)


def test_a_binary_file_is_not_blamed_on_its_encoding(tmp_path):
    with pytest.raises(ValueError, match="binary") as raised:
        read(tmp_path, np.random.default_rng(1).bytes(3000))
    assert not isinstance(raised.value, reading.UnknownEncoding)


def test_a_table_knows_its_whole_path(tmp_path, monkeypatch):
    read(tmp_path, PLAIN)
    monkeypatch.chdir(tmp_path)
    assert reading.read_table("table").path == tmp_path.resolve() / "table"


def test_python_hears_of_a_guessed_encoding(tmp_path):
    (tmp_path / "t.csv").write_bytes("a,b\n1,crème\n2,thé\n3,thé\n".encode("cp1252"))
    with pytest.warns(UserWarning, match="which gives “crème”"):
        engine.dataset(tmp_path / "t.csv")


def test_unicode_is_right_whatever_code_page_is_chosen(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,jabłko\n2,śliwka\n", "utf-8")
    assert read_table(tmp_path / "t.csv", encoding="cp1250").cell(0, 1) == "jabłko"
