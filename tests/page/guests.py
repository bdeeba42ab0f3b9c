"""A form that prints each guest who is added, then empties itself and shows the guest's number."""

import itertools
import json

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

form = Gtk.Grid(row_spacing=4, column_spacing=8)
fields = {caption: Gtk.Entry() for caption in ("Name", "Nights", "Beds", "Number")}
for row, (caption, field) in enumerate(fields.items()):
    form.attach(Gtk.Label(label=caption, mnemonic_widget=field), 0, row, 1, 1)
    form.attach(field, 1, row, 1, 1)
number = fields.pop("Number")
numbers = itertools.count(101)


def on_add(_):
    print(json.dumps([field.get_text() for field in fields.values()]), flush=True)
    for field in fields.values():
        field.set_text("")
    number.set_text(str(next(numbers)))


add = Gtk.Button(label="Add")
add.connect("clicked", on_add)
form.attach(add, 1, 4, 1, 1)
Gtk.Window(title="Guests", child=form).show_all()
Gtk.main()
