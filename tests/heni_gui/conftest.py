import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QThread
from PySide6.QtWidgets import QFileDialog

from tests.driver import Driver


@pytest.fixture(autouse=True)
def private_preferences(tmp_path):
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "config")
    )


@pytest.fixture(autouse=True)
def collect_on_this_thread():
    """As the application does, so that no widget is ever destroyed on another thread."""
    gc.disable()
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def user(qtbot, private_preferences, collect_on_this_thread):
    driver = Driver()
    yield driver
    driver.close()
    assert not any(thread.isRunning() for thread in driver.window.findChildren(QThread))
    driver.window.deleteLater()


@pytest.fixture
def files(monkeypatch):
    """Answers for the file dialogs, which are the system's own: append paths to it."""
    answers = []
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(answers.pop(0)), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(answers.pop(0)))
    return answers
