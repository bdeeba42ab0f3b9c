"""Shows the scenes that come over the channel in Qt 6, and answers each command with the oracle's report.

Usage: qt_scene.py URL TITLE
"""

import sys
from collections.abc import Callable

import oracle
from oracle import Json
from PyQt6.QtCore import QEvent, QObject, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QWindow
from PyQt6.QtWidgets import (
    QApplication,
    QDialog,
    QGridLayout,
    QLabel,
    QMainWindow,
    QMenuBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)
from qt_base import fill_menu, owned, owner_of
from qt_buttons import button, cards, rows, stack_of, table, toggle
from qt_fields import choice, field, slider

COVER_STYLES = {"opaque": "background: #f3d9a4", "clear": "background: rgba(255, 220, 0, 15%)"}
NO_KEYS = {Qt.Key[f"Key_{name}"] for name in ("Control", "Shift", "Alt", "AltGr", "Meta", "CapsLock", "Escape")}


def fill(holder: QWidget, controls: list[Json]) -> QWidget:
    layout = QVBoxLayout(holder)
    layout.setSpacing(14)
    for control in controls:
        layout.addWidget(build(control))
    layout.addStretch()
    return holder


def dialog(control: Json) -> QWidget:
    popup = fill(QDialog(window, windowTitle=control["title"], modal=True), control["controls"])
    popup.findChild(QPushButton).clicked.connect(popup.hide)
    dialogs.append(popup)
    oracle.cues[control["id"]] = lambda _: popup.show()
    opener = button({**control, "style": "button"})
    opener.findChild(QPushButton).clicked.connect(popup.show)
    return opener


BUILDERS = {each.__name__: each for each in (field, choice, slider, button, toggle, rows, cards, table, dialog)}


def build(control: Json) -> QWidget:
    widget = owned(control["id"], BUILDERS[control["type"]](control))
    widget.setEnabled(not control.get("disabled"))
    if not (cover := control.get("cover")):
        return widget
    sheet = QLabel(oracle.NOTICE if cover == "opaque" else "", styleSheet=COVER_STYLES[cover])
    sheet.setAlignment(Qt.AlignmentFlag.AlignRight)
    sheet.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, cover == "clear")
    both = QWidget()
    layout = QGridLayout(both)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(widget, 0, 0)
    layout.addWidget(owned(f"{control['id']}/cover", sheet), 0, 0)
    return both


def show(command: Json) -> None:
    oracle.forget()
    while popup := QApplication.activePopupWidget():
        popup.close()
    for old in dialogs:
        old.hide()
        old.deleteLater()
    dialogs.clear()
    lines.update({name: owned(name, QLabel(text, margin=8)) for name, text in (("heading", ""), ("status", "Idle"))})
    oracle.values["status"] = lines["status"].text
    bar = owned("menu", QMenuBar())
    fill_menu(bar, command["scene"]["menus"], lambda: "menu")
    scrolled = QScrollArea(widgetResizable=True)
    scrolled.setWidget(fill(QWidget(), command["scene"]["controls"]))
    window.setMenuBar(bar)
    window.setCentralWidget(stack_of([lines["heading"], scrolled, lines["status"]]))


def status(command: Json) -> None:
    QTimer.singleShot(command.get("afterMs", 0), lambda: lines["status"].setText(command["text"]))


COMMANDS: dict[str, Callable[[Json], object]] = {
    "show": show,
    "status": status,
    "heading": lambda command: lines["heading"].setText(command["text"]),
    "open": lambda cue: oracle.cues[cue["id"]](cue),
    "refresh": lambda cue: oracle.cues[cue["id"]](cue),
    "report": lambda _: None,
}


def send_report() -> None:
    QApplication.processEvents()
    answer(oracle.report(bool(QApplication.activePopupWidget() or QApplication.activeModalWidget())))


def obey(command: Json) -> None:
    QTimer.singleShot(0, send_report)
    COMMANDS[command["do"]](command)


class Watcher(QObject):
    commanded = pyqtSignal(object)

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        # A window gets each event once. Its widgets pass it on among themselves.
        if not isinstance(target, QWindow):
            return False
        if event.type() == QEvent.Type.MouseButtonPress:
            if owner := owner_of(QApplication.widgetAt(event.globalPosition().toPoint())):
                oracle.note("press", owner)
        elif event.type() == QEvent.Type.KeyPress and event.key() not in NO_KEYS:
            taker = QApplication.activePopupWidget() or QApplication.focusWidget()
            if owner := owner_of(taker):
                oracle.note("key", owner)
        return False


url, title = sys.argv[1:]
application = QApplication(["qt_scene"])
dialogs: list[QWidget] = []
lines: dict[str, QLabel] = {}
window = QMainWindow(windowTitle=title)
window.resize(*oracle.WINDOW_SIZE)
window.show()
watcher = Watcher()
watcher.commanded.connect(obey)
application.installEventFilter(watcher)
answer = oracle.listen(url, watcher.commanded.emit)
application.exec()
