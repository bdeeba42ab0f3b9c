"""The form of form.py in Qt 6. It reports as a receiver does, and also the wheel's notches."""

import json
import sys

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication, QComboBox, QFormLayout, QLineEdit, QPushButton, QWidget

NOTCH = 120


def report(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


class Form(QWidget):
    def wheelEvent(self, event):
        report("wheel", dx=-event.angleDelta().x() / NOTCH, dy=event.angleDelta().y() / NOTCH)


app = QApplication(sys.argv)
name = QLineEdit()
size = QComboBox()
size.addItems(["Small", "Medium", "Large"])
secret = QLineEdit("hunter2")
secret.setEchoMode(QLineEdit.EchoMode.Password)
save = QPushButton("Save")
save.clicked.connect(lambda: report("text", text=f"{name.text()} saved as {size.currentText()}"))

window = Form()
window.setWindowTitle("Order")
rows = QFormLayout(window)
for label, field in [("Name", name), ("Size", size), ("Secret", secret)]:
    rows.addRow(label, field)
rows.addRow(save)
window.resize(360, 300)
app.focusWindowChanged.connect(lambda focused: report("focus", focused=focused is not None))
window.show()
QTimer.singleShot(0, lambda: report("ready"))
app.exec()
