"""The manual's examples run, and its links and lists are true."""

import re
import shlex
from pathlib import Path

import pytest

from engine.course.lesson import FACTS, read_lesson
from engine.data.sources import BUILT_IN
from engine.settings import OPTIONS, Settings, as_text
from heni_gui.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def examples(page):
    return re.findall(r"```(python|console|toml)\n(.*?)```", page.read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, code in examples(page):
        if language == "python":
            exec(code, {})
        elif language == "toml":
            Path("lesson.toml").write_text(code, "utf-8")
            assert read_lesson(Path("lesson.toml")).steps
        else:
            for command in re.findall(r"^\$ heni (.*)", code, re.M):
                assert main(shlex.split(command)) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert re.search(
                rf"^#+ {anchor.replace('-', ' ')}$", target.read_text("utf-8"), re.M | re.I
            )


def test_every_option_data_set_and_lesson_fact_is_listed():
    reference = text_of("reference.md")
    for name, option in OPTIONS.items():
        (line,) = re.findall(
            rf"^\| `{name}` \| `{as_text(name, getattr(Settings(), name))}` .*", reference, re.M
        )
        assert all(f"`{choice}`" in line for choice in option.choices)
    assert all(f"`{name}`" in reference for name in BUILT_IN)
    assert all(f"`{name}`" in text_of("teaching.md") for name in FACTS)
