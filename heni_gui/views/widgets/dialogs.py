"""Qt's standard dialogs, as Heni uses them."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from heni_gui.models.appearance import preferences
from heni_gui.models.workspace import Workspace


def _folder() -> Path:
    return Path(str(preferences().value("folder", Path.home())))


def _remember(path: Path) -> Path:
    preferences().setValue("folder", str(path.parent))
    return path


def ask_what_to_open(
    parent: QWidget, title: str, kind: str, suffixes: Iterable[str]
) -> Path | None:
    filters = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)
    return _remember(Path(name)) if name else None


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return _remember(Path(name)) if name else None


def ask_where_to_save(parent: QWidget, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` names each possible suffix. A name typed without one gets the chosen kind's."""
    filters = {f"{words} (*.{suffix})": suffix for suffix, words in kinds.items()}
    suggested = _folder() / f"{stem}.{next(iter(kinds))}"
    name, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower().lstrip(".") not in kinds:
        path = Path(f"{name}.{filters.get(kind, next(iter(kinds)))}")
        buttons = QMessageBox.StandardButton
        question = f"{path.name} already exists. Replace it?"  # the dialog checked another name
        if path.exists() and ask(parent, question, buttons.Yes | buttons.No) != buttons.Yes:
            return None
    return _remember(path)


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Heni", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def offer(
    parent: QWidget, text: str, question: str, answer: str, act: Callable[[], object]
) -> None:
    """Ask without waiting, and `act` if the user gives this answer and does not cancel."""
    box = message_box(parent, QMessageBox.Icon.Question, text)
    box.setInformativeText(question)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(answer, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: act())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def has_answers(parent: QWidget, space: Workspace) -> bool:
    """Whether the network on show is trained or set by hand. If not, this offers to train it."""
    if space.shows_random_weights:
        text = "This network is not trained, so its answers would come from random weights."
        offer(parent, text, "Train it now?", "Train", space.train)
    return space.run is not None and not space.shows_random_weights


def ask(parent: QWidget, question: str, buttons: QMessageBox.StandardButton) -> int:
    box = message_box(parent, QMessageBox.Icon.Question, question)
    box.setStandardButtons(buttons)
    answer = box.exec()
    box.deleteLater()
    return answer
