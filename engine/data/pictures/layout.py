"""What a picture's folders say: its class, and whether it is for training or for the test."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from engine.data.pictures.listing import Entry

Folders = tuple[str, ...]
PART_FOLDERS = {
    "train": re.compile(r"(.*[-_ ])?train(ing)?([-_ ]?(set|data|images))?", re.I),
    "test": re.compile(r"(.*[-_ ])?test(ing)?([-_ ]?(set|data|images))?", re.I),
    "validation": re.compile(r"(.*[-_ ])?val(id(ation)?)?([-_ ]?(set|data|images))?", re.I),
}


def readable_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def classes_of(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    """Each one's part and class, or "". Beside `train`, a lone `val` folder is the test."""
    folders = list(dict.fromkeys(own.parts[:-1] for own in entries))
    forks = _forks(folders)
    parts, rests = (
        zip(*(_parted(own, forks) for own in folders), strict=True) if folders else ((), ())
    )
    if "test" not in parts:
        parts = tuple(part.replace("validation", "test") for part in parts)
    # Folders that only wrap all the classes, as a zip's often does, are passed over.
    while len({own[0] for own in rests if own}) == 1 and any(own[1:] for own in rests):
        rests = tuple(own[1:] for own in rests)
    names = [" ".join(readable_name(own[0]).split()) if own else "" for own in rests]
    # `Cat` among the test folders is `cat`, but `A` beside `a` is a class of its own.
    trained = sorted({n for part, n in zip(parts, names, strict=True) if part in ("", "train")})
    spellings = {name.casefold(): name for name in trained}
    names = [name if name in trained else spellings.get(name.casefold(), name) for name in names]
    found = dict(zip(folders, zip(parts, names, strict=True), strict=True))
    return [found[own.parts[:-1]] for own in entries]


def _part_named(folder: str) -> str:
    return next((part for part, pattern in PART_FOLDERS.items() if pattern.fullmatch(folder)), "")


def _forks(folders: list[Folders]) -> set[Folders]:
    """Those that divide into parts. Among classes, `train` is the one on rails."""
    below = defaultdict[Folders, set[str]](set)
    for own in folders:
        for depth, name in enumerate(own):
            below[own[:depth]].add(name)
    forks = set()
    for parent, names in below.items():
        parts = {name: _part_named(name) for name in names}
        trains = [name for name, part in parts.items() if part == "train"]
        has_classes = any((*parent, name) in below for name in trains)
        if trains and set(parts.values()) - {"", "train"} and (has_classes or all(parts.values())):
            forks.add(parent)
    return {own for own in forks if not any(own[:depth] in forks for depth in range(len(own)))}


def _parted(own: Folders, forks: set[Folders]) -> tuple[str, Folders]:
    """Its part, and the folders that are left to name its class."""
    for depth, name in enumerate(own):
        if own[:depth] in forks and (part := _part_named(name)):
            rest = own[depth + 1 :]
            return part, own[:depth] + (rest[1:] if rest[1:] and rest[0] == name else rest)
    return "", () if len(forks) == 1 else own
