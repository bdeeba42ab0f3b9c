"""A small form in GTK 3 or 4, as the first argument says. It reports as a receiver does."""

import json
import sys

import gi

GTK4 = sys.argv[1] == "4"
gi.require_version("Gtk", "4.0" if GTK4 else "3.0")
from gi.repository import GLib, Gtk


def report(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def box(orientation, *children):
    container = Gtk.Box(orientation=orientation, spacing=12)
    for child in children:
        (container.append if GTK4 else container.add)(child)
    return container


def labelled(text, field):
    return box("horizontal", Gtk.Label(label=text, mnemonic_widget=field), field)


name = Gtk.Entry(hexpand=True)
name.get_buffer().connect("inserted-text", lambda _buffer, _at, text, _length: report("text", text=text))

size = Gtk.ComboBoxText()
for choice in ["Small", "Medium", "Large"]:
    size.append_text(choice)
size.set_active(0)

secret = Gtk.Entry(text="hunter2", visibility=False)

save = Gtk.Button(label="Save", halign="end")
save.connect("clicked", lambda _: report("text", text=f" saved as {size.get_active_text()}"))

form = box("vertical", labelled("Name", name), labelled("Size", size), labelled("Secret", secret), save)
window = Gtk.Window(title="Order", child=form, default_width=360, default_height=200)
window.connect("notify::is-active", lambda *_: report("focus", focused=window.is_active()))
window.connect("map", lambda *_: report("ready"))
(window.present if GTK4 else window.show_all)()
GLib.MainLoop().run()
