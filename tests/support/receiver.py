"""A GTK window that prints every event it gets as a line of JSON. receiver.ts describes the lines.

Usage: receiver.py TITLE CAPTION [X Y]. Runs on X11 and on Wayland.
"""

import json
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk

STYLE = b"""
#q0 { background: #f00; } #q1 { background: #0f0; } #q2 { background: #00f; } #q3 { background: #ff0; }
label { color: #000; font: 20px "DejaVu Sans"; }
"""
BUTTONS = {1: "left", 2: "middle", 3: "right", 8: "back", 9: "forward"}
KEY_NAMES = {
    "Return": "Enter", "BackSpace": "Backspace", "space": "Space", "ISO_Left_Tab": "Tab", "Caps_Lock": "CapsLock",
    "Left": "ArrowLeft", "Right": "ArrowRight", "Up": "ArrowUp", "Down": "ArrowDown",
    "Page_Up": "PageUp", "Page_Down": "PageDown", "Super": "Meta",
}  # fmt: skip
WHEEL = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}


def report(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def key_name(event):
    """What the key is called with no modifier down, so that a press and its release have one name."""
    keymap = Gdk.Keymap.get_for_display(Gdk.Display.get_default())
    keyval = keymap.translate_keyboard_state(event.hardware_keycode, 0, event.group)[1] or event.keyval
    name = (Gdk.keyval_name(keyval) or "?").removesuffix("_L").removesuffix("_R")
    character = chr(Gdk.keyval_to_unicode(keyval))
    return KEY_NAMES.get(name, character if character.isprintable() else name)


def on_key(_window, event):
    down = event.type == Gdk.EventType.KEY_PRESS
    report("key", down=down, key=key_name(event), code=event.hardware_keycode, time=event.time)
    if down and not event.state & (Gdk.ModifierType.CONTROL_MASK | Gdk.ModifierType.MOD1_MASK):
        control = {Gdk.KEY_Return: "\n", Gdk.KEY_Tab: "\t"}.get(event.keyval)
        if control:
            report("text", text=control)
        else:
            composer.filter_keypress(event)
    return True


def place(event):
    scale = surface.get_scale_factor()
    return {"x": int(event.x * scale), "y": int(event.y * scale)}


def on_button(_surface, event):
    if event.type in (Gdk.EventType.BUTTON_PRESS, Gdk.EventType.BUTTON_RELEASE):
        down = event.type == Gdk.EventType.BUTTON_PRESS
        button = BUTTONS.get(event.button, str(event.button))
        report("button", down=down, button=button, time=event.time, **place(event))
    return True


def on_motion(_surface, event):
    report("motion", shift=bool(event.state & Gdk.ModifierType.SHIFT_MASK), **place(event))


def sign(number):
    return (number > 0) - (number < 0)


def on_scroll(_surface, event):
    dx, dy = WHEEL.get(event.direction.value_nick, (0, 0))
    if event.direction == Gdk.ScrollDirection.SMOOTH:
        dx, dy = sign(event.delta_x), -sign(event.delta_y)
    report("wheel", dx=dx, dy=dy)


def on_command(_source, _condition):
    """Any line asks for all that the display has sent so far. The end of the input ends the program."""
    if not sys.stdin.readline():
        Gtk.main_quit()
        return False
    Gdk.Display.get_default().sync()
    GLib.idle_add(report, "synced", priority=GLib.PRIORITY_LOW)
    return True


def on_map(*_):
    """It is ready once it is drawn too, so that the next screenshot shows it."""

    def on_painted(clock):
        clock.disconnect(handler)
        Gdk.Display.get_default().sync()
        report("ready")

    handler = window.get_frame_clock().connect("after-paint", on_painted)
    window.queue_draw()


def quadrants(caption):
    grid = Gtk.Grid(row_homogeneous=True, column_homogeneous=True)
    for index in range(4):
        grid.attach(Gtk.Label(name=f"q{index}", label=caption if index == 3 else ""), index % 2, index // 2, 1, 1)
    return grid


title, caption, *position = sys.argv[1:]
style = Gtk.CssProvider()
style.load_from_data(STYLE)
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)

composer = Gtk.IMContextSimple()
composer.connect("commit", lambda _composer, text: report("text", text=text))

surface = Gtk.EventBox(above_child=True, child=quadrants(caption), width_request=400, height_request=300)
surface.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SCROLL_MASK)
if "Wayland" in type(Gdk.Display.get_default()).__name__:
    # There GTK 3 swaps left and right in its notch events, though not in the smooth ones.
    surface.add_events(Gdk.EventMask.SMOOTH_SCROLL_MASK)
surface.connect("button-press-event", on_button)
surface.connect("button-release-event", on_button)
surface.connect("motion-notify-event", on_motion)
surface.connect("scroll-event", on_scroll)

window = Gtk.Window(title=title, child=surface)
if position:
    window.move(*map(int, position))
window.connect("key-press-event", on_key)
window.connect("key-release-event", on_key)
window.connect("focus-in-event", lambda *_: report("focus", focused=True))
window.connect("focus-out-event", lambda *_: report("focus", focused=False))
window.connect("map-event", on_map)
window.connect("delete-event", lambda *_: report("close"))
window.connect("destroy", Gtk.main_quit)
window.show_all()

GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, on_command)
Gtk.main()
