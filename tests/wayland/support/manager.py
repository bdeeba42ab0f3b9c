"""Copies a password at any key, marked as a password manager marks it. It reports as a receiver does."""

import json

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, GLib, Gtk

FORMS = {"text/plain;charset=utf-8": b"hunter2", "x-kde-passwordManagerHint": b"secret"}


def report(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def copy(*_):
    providers = [Gdk.ContentProvider.new_for_bytes(name, GLib.Bytes(data)) for name, data in FORMS.items()]
    window.get_clipboard().set_content(Gdk.ContentProvider.new_union(providers))


keys = Gtk.EventControllerKey()
keys.connect("key-released", copy)
window = Gtk.Window(title="Manager", default_width=360, default_height=200)
window.add_controller(keys)
window.connect("notify::is-active", lambda *_: report("focus", focused=window.is_active()))
window.connect("map", lambda *_: report("ready"))
window.present()
GLib.MainLoop().run()
