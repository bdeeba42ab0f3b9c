"""A row of buttons, and a line that tells which was pressed. Arguments: direction, that line's start, the labels."""

import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

direction, prefix, *labels = sys.argv[1:]
Gtk.Widget.set_default_direction(Gtk.TextDirection.RTL if direction == "rtl" else Gtk.TextDirection.LTR)
window = Gtk.Window(title="Buttons:", border_width=20)
column, row, status = Gtk.VBox(spacing=20), Gtk.HBox(spacing=12), Gtk.Label()


def pressed(button):
    window.set_title(f"Buttons: {button.get_label()}")
    status.set_text(f"{prefix} {button.get_label()}")


for label in labels:
    button = Gtk.Button(label=label)
    button.connect("clicked", pressed)
    row.add(button)
column.add(row)
column.add(status)
window.add(column)
window.show_all()
Gtk.main()
