"""The Qt controls that hold a text, a number or a choice."""

import oracle
from oracle import Json, noting, selections, values
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)
from qt_base import captioned, row_of


def marked(text: str, start: int, end: int) -> str:
    """Qt counts UTF-16 units."""
    units = text.encode("utf-16-le")
    before, inside = (part.decode("utf-16-le", "replace") for part in (units[: start * 2], units[start * 2 : end * 2]))
    return f"{before}[{inside}]"


class IndentingEdit(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Return:
            self.insertPlainText("\n" + oracle.indent_of(self.textCursor().block().text()))
        else:
            super().keyPressEvent(event)


def text_area(control: Json) -> QWidget:
    edit = (IndentingEdit if control["style"] == "indenting" else QPlainTextEdit)(control["value"])
    edit.textChanged.connect(noting("change", control["id"]))
    values[control["id"]] = edit.toPlainText
    selections[control["id"]] = lambda: marked(
        edit.toPlainText(), edit.textCursor().selectionStart(), edit.textCursor().selectionEnd()
    )
    return captioned(control, edit, 90)


def spinner(control: Json) -> QWidget:
    box = QSpinBox(maximum=999, value=int(control["value"]))
    box.valueChanged.connect(noting("change", control["id"]))
    values[control["id"]] = box.text
    return captioned(control, box)


def field(control: Json) -> QWidget:
    style = control["style"]
    if style in ("multiline", "indenting", "spinner"):
        return spinner(control) if style == "spinner" else text_area(control)
    edit = QLineEdit(readOnly=bool(control.get("readOnly")), maxLength=control.get("maxLength", 32767))
    if style == "password":
        edit.setEchoMode(QLineEdit.EchoMode.Password)
    elif style == "mask":
        edit.setInputMask("999-999-99")
    elif style == "padded":
        edit.textEdited.connect(lambda text: edit.setText(oracle.laid_out(style, text)))
    edit.setText(control["value"])
    edit.textChanged.connect(noting("change", control["id"]))

    def selection() -> str:
        start = edit.selectionStart() if edit.hasSelectedText() else edit.cursorPosition()
        return marked(edit.text(), start, start + edit.selectionLength())

    values[control["id"]] = edit.text
    selections[control["id"]] = selection
    return captioned(control, edit)


def slider(control: Json) -> QWidget:
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setMaximum(control["max"])
    widget.setValue(control["value"])
    widget.valueChanged.connect(noting("change", control["id"]))
    values[control["id"]] = lambda: str(widget.value())
    return captioned(control, widget)


def combo_box(control: Json) -> QWidget:
    combo = QComboBox()
    combo.addItems(control["options"])
    combo.setCurrentText(control["chosen"][0])
    combo.currentIndexChanged.connect(noting("change", control["id"]))
    values[control["id"]] = combo.currentText
    return captioned(control, combo)


def menu_button(control: Json) -> QWidget:
    """A home-made drop-down list: a button that shows the choice, and its menu."""
    face = QPushButton(control["chosen"][0])
    menu = QMenu(face)
    for name in control["options"]:
        menu.addAction(name)
    menu.triggered.connect(lambda action: face.setText(action.text()))
    menu.triggered.connect(noting("change", control["id"]))
    face.setMenu(menu)
    values[control["id"]] = face.text
    return captioned(control, face)


def list_view(control: Json) -> QWidget:
    options = control["options"]
    view = QListWidget()
    view.addItems(options)
    if control["style"] == "multiple":
        view.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
    view.setCurrentRow(options.index(control["chosen"][0]))
    view.itemSelectionChanged.connect(noting("change", control["id"]))
    values[control["id"]] = lambda: "|".join(name for row, name in enumerate(options) if view.item(row).isSelected())
    return captioned(control, view, oracle.PANE_HEIGHT)


def tabs(control: Json) -> QWidget:
    bar = QTabBar()
    for name in control["options"]:
        bar.addTab(name)
    bar.setCurrentIndex(control["options"].index(control["chosen"][0]))
    bar.currentChanged.connect(noting("change", control["id"]))
    values[control["id"]] = lambda: bar.tabText(bar.currentIndex())
    return captioned(control, bar)


def radios(control: Json) -> QWidget:
    buttons = [QRadioButton(name, checked=name in control["chosen"]) for name in control["options"]]
    for each in buttons:
        each.toggled.connect(noting("change", control["id"]))
    values[control["id"]] = lambda: "|".join(each.text() for each in buttons if each.isChecked())
    return captioned(control, row_of(*buttons))


def choice(control: Json) -> QWidget:
    dropdown = combo_box if control["make"] == "native" else menu_button
    builders = {"dropdown": dropdown, "list": list_view, "multiple": list_view, "tabs": tabs, "radios": radios}
    return builders[control["style"]](control)
