"""What the Qt controls share."""

from collections.abc import Callable

import oracle
from oracle import Json
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QHBoxLayout, QLabel, QMenu, QMenuBar, QWidget


def owned(control_id: str, widget: QWidget) -> QWidget:
    """All input to the widget, to its children and to its menus counts as input to that control."""
    widget.setProperty("control_id", control_id)
    return widget


def owner_of(widget: QWidget | None) -> str | None:
    while widget is not None and not widget.property("control_id"):
        widget = widget.parentWidget()
    return None if widget is None else widget.property("control_id")


def row_of(*widgets: QWidget) -> QWidget:
    row = QWidget()
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignTop)
    layout.addStretch()
    return row


def captioned(control: Json, widget: QWidget, height: int | None = None) -> QWidget:
    caption = QLabel(control["label"], minimumWidth=oracle.CAPTION_WIDTH, minimumHeight=22)
    widget.setMinimumWidth(max(oracle.CONTROL_WIDTH, widget.minimumWidth()))
    if height:
        widget.setFixedHeight(height)
    if not control.get("loose"):
        caption.setBuddy(widget)
    return row_of(caption, widget)


def fill_menu(menu: QMenu | QMenuBar, items: list[Json], path: Callable[[], str]) -> None:
    """`path` gives the start of the ids that the items fire."""

    def add(item: Json) -> None:
        def own_path() -> str:
            return f"{path()}/{item['label']}"

        if "items" in item:
            fill_menu(menu.addMenu(item["label"]), item["items"], own_path)
        else:
            action = menu.addAction(item["label"])
            action.setEnabled(not item.get("disabled"))
            action.triggered.connect(lambda: oracle.note("fire", own_path()))

    for each in items:
        add(each)
