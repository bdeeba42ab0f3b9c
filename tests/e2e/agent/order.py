"""A GTK order form. Submit writes what it holds to the file that the first argument names."""

import json
import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

form = Gtk.Box(orientation="vertical", spacing=4)


def add(caption, field):
    row = Gtk.Box(spacing=8)
    row.add(Gtk.Label(label=caption, mnemonic_widget=field))
    row.add(field)
    form.add(row)
    return field


name = add("Name", Gtk.Entry())
country = add("Country", Gtk.ComboBoxText())
for choice in ["Choose", "Portugal", "Türkiye"]:
    country.append_text(choice)
country.set_active(0)
amount = add("Amount", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1))
amount.set_hexpand(True)
terms = Gtk.CheckButton(label="I accept")
post = Gtk.RadioButton(label="Post")
courier = Gtk.RadioButton(label="Courier", group=post)
ask = Gtk.Button(label="Discard")
for control in (terms, post, courier, ask, Gtk.Box(height_request=900)):
    form.add(control)
note = add("Note", Gtk.Entry(text="Ring"))
submit = Gtk.Button(label="Submit")
form.add(submit)
window = Gtk.Window(title="Order", child=Gtk.ScrolledWindow(child=form), default_width=360, default_height=260)


def on_submit(_):
    order = {
        "name": name.get_text(),
        "country": country.get_active_text(),
        "amount": amount.get_value(),
        "terms": terms.get_active(),
        "delivery": "Courier" if courier.get_active() else "Post",
        "note": note.get_text(),
    }
    Path(sys.argv[1]).write_text(json.dumps(order))
    submit.set_label("Order accepted")


def on_discard(_):
    question = Gtk.MessageDialog(transient_for=window, modal=True, title="Question", text="Discard the order?")
    question.add_button("Keep", 0)
    question.run()
    question.destroy()


submit.connect("clicked", on_submit)
ask.connect("clicked", on_discard)
window.show_all()
Gtk.main()
