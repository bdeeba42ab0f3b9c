"""The Qt controls that are pressed or dragged, and tables."""

from collections.abc import Callable

import oracle
from oracle import Json, cues, flag, note, noting, values
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QDragLeaveEvent, QDropEvent, QMouseEvent
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLabel,
    QListWidget,
    QMenu,
    QPushButton,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)
from qt_base import captioned, fill_menu, row_of


class PressableLabel(QLabel):
    """Tells of each release after a press on it, with the widget that the pointer is then over."""

    def __init__(self, text: str, on_release: Callable[[QWidget | None], object]) -> None:
        super().__init__(text)
        self.on_release = on_release

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.on_release(QApplication.widgetAt(event.globalPosition().toPoint()))


def button(control: Json) -> QWidget:
    fire = noting("fire", control["id"])
    if control["style"] == "link":
        return row_of(QLabel(f'<a href="#">{control["label"]}</a>', linkActivated=fire))
    if control["style"] == "button":
        return row_of(QPushButton(control["label"], clicked=fire))
    label = PressableLabel(control["label"], fire)
    label.setStyleSheet("background: #2a5db0; color: #fff; padding: 6px 10px")
    return row_of(label)


def drawn_box(control: Json) -> QWidget:
    def flip(_under: QWidget | None) -> None:
        tick.setText("☐" if tick.text() == "☑" else "☑")
        note("change", control["id"])

    tick = PressableLabel("☑" if control["on"] else "☐", flip)
    values[control["id"]] = lambda: flag(tick.text() == "☑")
    return row_of(tick, PressableLabel(control["label"], flip))


def tree_item(control: Json) -> QWidget:
    tree = QTreeWidget(headerHidden=True)
    tree.setFixedSize(oracle.CONTROL_WIDTH, 60)
    item = QTreeWidgetItem(tree, [control["label"]])
    QTreeWidgetItem(item, ["Leaf"])
    item.setExpanded(control["on"])
    for signal in (tree.itemExpanded, tree.itemCollapsed):
        signal.connect(noting("change", control["id"]))
    values[control["id"]] = lambda: flag(item.isExpanded())
    return row_of(tree)


def toggle(control: Json) -> QWidget:
    style = control["style"]
    if style in ("tree", "bare"):
        return tree_item(control) if style == "tree" else drawn_box(control)
    widget = QPushButton(control["label"], checkable=True) if style == "switch" else QCheckBox(control["label"])
    widget.setChecked(control["on"])
    widget.toggled.connect(noting("change", control["id"]))
    values[control["id"]] = lambda: flag(widget.isChecked())
    return row_of(widget)


def stack_of(widgets: list[QWidget]) -> QWidget:
    stack = QWidget()
    layout = QVBoxLayout(stack)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(2)
    for widget in widgets:
        layout.addWidget(widget)
    return stack


def action_row(control: Json, name: QLabel) -> QWidget:
    def path() -> str:
        return f"{control['id']}/{name.text()}"

    row = row_of(name, QPushButton(control["action"], clicked=lambda: note("fire", path())))
    menu = QMenu(row)
    fill_menu(menu, [{"label": label} for label in control["menu"]], path)
    row.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    row.customContextMenuRequested.connect(lambda point: menu.popup(row.mapToGlobal(point)))
    return row


def rows(control: Json) -> QWidget:
    names = [QLabel(name, minimumWidth=120, minimumHeight=22) for name in control["rows"]]
    cues[control["id"]] = lambda cue: [name.setText(text) for name, text in zip(names, cue["rows"], strict=True)]
    return captioned(control, stack_of([action_row(control, name) for name in names]))


def note_drop(control: Json, source: str, end: str) -> None:
    if source != end:
        note("fire", f"{control['id']}/{source}>{end}")


class DraggableList(QListWidget):
    def __init__(self, control: Json) -> None:
        super().__init__()
        self.control = control
        self.addItems(control["rows"])
        self.setDragDropMode(QListWidget.DragDropMode.DragDrop)

    def dropEvent(self, event: QDropEvent) -> None:
        if end := self.itemAt(event.position().toPoint()):
            note_drop(self.control, self.currentItem().text(), end.text())
        # The rows stay as they are.
        self.dragLeaveEvent(QDragLeaveEvent())
        event.ignore()


def cards(control: Json) -> QWidget:
    if control["make"] == "native":
        return captioned(control, DraggableList(control), oracle.PANE_HEIGHT)

    def card(name: str) -> QWidget:
        label = PressableLabel(name, lambda end: end in labels and note_drop(control, name, end.text()))  # type: ignore
        label.setMinimumHeight(28)
        return label

    labels = [card(name) for name in control["rows"]]
    scrolled = QScrollArea(widgetResizable=True)
    scrolled.setWidget(stack_of(labels))
    return captioned(control, scrolled, oracle.PANE_HEIGHT)


def table(control: Json) -> QWidget:
    view = QTableWidget(len(control["rows"]), len(control["head"]), minimumWidth=600)
    view.setHorizontalHeaderLabels(control["head"])
    view.horizontalHeader().setDefaultSectionSize(180)
    view.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    for row, cells in enumerate(control["rows"]):
        for column, text in enumerate(cells):
            view.setItem(row, column, QTableWidgetItem(text))
    values[control["id"]] = lambda: oracle.table_text(control["rows"])
    return captioned(control, view, 480 if len(control["rows"]) > 20 else oracle.PANE_HEIGHT)
