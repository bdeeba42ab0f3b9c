"""A magenta window, with a magenta menu and dialog. It obeys one word a line, and prints the input that it gets."""

import itertools
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk

PLACES = itertools.cycle([(40, 60), (90, 420), (940, 380), (900, 40), (500, 20), (60, 240)])


def open_window(title, place, **options):
    window = Gtk.Window(title=title, default_width=300, default_height=200, **options)
    window.add(Gtk.Label(label="Balance 4711"))
    window.move(*place)
    window.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.SCROLL_MASK)
    for event in ("key-press-event", "button-press-event", "scroll-event"):
        window.connect(event, lambda *_: print("input", flush=True))
    window.connect("map-event", lambda *_: print("shown", title, flush=True))
    window.connect("focus-in-event", lambda *_: print("focused", title, flush=True))
    window.show_all()
    return window


def on_command(_source, _condition):
    word = sys.stdin.readline().strip()
    if word == "dialog":
        open_window("Confirm", (940, 540), transient_for=main)
    elif word == "popup":
        open_window("Menu", (60, 540), type=Gtk.WindowType.POPUP)
    elif word == "sister":
        open_window("Notes", (940, 60))
        main.set_decorated(False)
    elif word == "page":
        main.set_title("Screen Control · 127.0.0.1:8745")
    elif word == "roam":
        GLib.timeout_add(15, lambda: main.move(*next(PLACES)) or True)
    elif word == "present":
        main.get_window().focus(0)
    else:
        Gtk.main_quit()
    return True


style = Gtk.CssProvider()
style.load_from_data(b"window { background: #f0f; } label { color: #000; font-size: 28px; }")
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
main = open_window("My Bank", next(PLACES))
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, on_command)
Gtk.main()
