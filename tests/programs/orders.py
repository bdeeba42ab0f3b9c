"""orders.py STORE FIELD...: a Qt 6 form that appends each order to STORE as a line of JSON, and then clears itself."""

import json
import sys
from pathlib import Path

from PyQt6.QtWidgets import QApplication, QFormLayout, QLabel, QLineEdit, QMessageBox, QPushButton, QWidget

store = Path(sys.argv[1])
application = QApplication(["orders"])
window = QWidget(windowTitle="Order entry")
form = QFormLayout(window)
fields = {name: QLineEdit() for name in sys.argv[2:]}
status = QLabel("Ready")


def save() -> None:
    order = {name: field.text() for name, field in fields.items()}
    if "refuse" in order.values():
        QMessageBox.warning(window, "Not saved", "That customer is blocked.")
        return
    with store.open("a", encoding="utf-8") as file:
        file.write(json.dumps(order) + "\n")
    for field in fields.values():
        field.clear()
    status.setText(f"Saved as R{len(store.read_bytes().splitlines())}")


for name, field in fields.items():
    form.addRow(name, field)
    field.returnPressed.connect(save)
button = QPushButton("Save")
button.clicked.connect(save)
form.addRow(button)
form.addRow(status)
window.show()
application.exec()
