"""Shows the scenes that come over the channel in GTK 3, and answers each command with the oracle's report.

Usage: gtk_scene.py URL TITLE
"""

import sys
from collections.abc import Callable

import oracle
from gtk_base import Gdk, GLib, Gtk, menu_of, owned, owner_of
from gtk_buttons import button, cards, rows, table, toggle
from gtk_fields import choice, field, slider
from oracle import Json

STYLE = b"""
#pressable { background: #2a5db0; color: #fff; padding: 6px 10px; }
#opaque { background: #f3d9a4; }
#clear { background: rgba(255, 220, 0, 0.15); }
"""
NO_KEYS = ("Control", "Shift", "Alt", "Meta", "Super", "ISO_Level", "Caps_Lock", "Escape")


def column_of(controls: list[Json]) -> Gtk.Widget:
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=14, margin=16)
    for control in controls:
        column.add(build(control))
    return column


def dialog(control: Json) -> Gtk.Widget:
    popup = Gtk.Dialog(title=control["title"], transient_for=window, modal=True)
    content = column_of(control["controls"])
    popup.get_content_area().add(content)
    content.get_children()[-1].get_child().connect("clicked", lambda _: popup.hide())
    popup.connect("delete-event", lambda *_: popup.hide_on_delete())
    dialogs.append(popup)
    oracle.cues[control["id"]] = lambda _: popup.show_all()
    opener = button({**control, "style": "button"})
    opener.connect("clicked", lambda _: popup.show_all())
    return opener


BUILDERS = {each.__name__: each for each in (field, choice, slider, button, toggle, rows, cards, table, dialog)}


def build(control: Json) -> Gtk.Widget:
    widget = BUILDERS[control["type"]](control)
    widget.set_halign(Gtk.Align.START)
    widget.set_sensitive(not control.get("disabled"))
    if not (cover := control.get("cover")):
        return owned(control["id"], widget)
    overlay = Gtk.Overlay(child=owned(control["id"], widget))
    sheet = Gtk.Label(label=oracle.NOTICE if cover == "opaque" else "", name=cover, xalign=1)
    overlay.add_overlay(owned(f"{control['id']}/cover", sheet) if cover == "opaque" else sheet)
    if cover == "clear":
        overlay.set_overlay_pass_through(sheet, True)
    return overlay


def show(command: Json) -> None:
    oracle.forget()
    if isinstance(grab := Gtk.grab_get_current(), Gtk.MenuShell):
        grab.cancel()
    for old in [*dialogs, *window.get_children()]:
        old.destroy()
    dialogs.clear()
    lines.update(heading=Gtk.Label(xalign=0, margin=8), status=Gtk.Label(label="Idle", xalign=0, margin=8))
    oracle.values["status"] = lines["status"].get_text
    scrolled = Gtk.ScrolledWindow(vexpand=True)
    scrolled.add(column_of(command["scene"]["controls"]))
    page = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    page.add(owned("menu", menu_of(Gtk.MenuBar(), command["scene"]["menus"], lambda: "menu")))
    for part in (owned("heading", lines["heading"]), scrolled, owned("status", lines["status"])):
        page.add(part)
    window.add(page)
    window.show_all()


def status(command: Json) -> None:
    GLib.timeout_add(command.get("afterMs", 0), lines["status"].set_text, command["text"])


COMMANDS: dict[str, Callable[[Json], object]] = {
    "show": show,
    "status": status,
    "heading": lambda command: lines["heading"].set_text(command["text"]),
    "open": lambda cue: oracle.cues[cue["id"]](cue),
    "refresh": lambda cue: oracle.cues[cue["id"]](cue),
    "report": lambda _: None,
}


def obey(command: Json) -> None:
    # At the lowest priority, so that all waiting events are handled first.
    GLib.idle_add(lambda: answer(oracle.report(Gtk.grab_get_current() is not None)), priority=GLib.PRIORITY_LOW)
    COMMANDS[command["do"]](command)


def key_taker(widget: Gtk.Widget) -> Gtk.Widget | None:
    holder = Gtk.grab_get_current() or widget
    if isinstance(holder, Gtk.MenuShell):
        return holder
    top = holder.get_toplevel()
    return top.get_focus() if isinstance(top, Gtk.Window) else None


def on_event(event: Gdk.Event) -> None:
    widget = Gtk.get_event_widget(event)
    if event.type == Gdk.EventType.BUTTON_PRESS and (owner := owner_of(widget)):
        oracle.note("press", owner)
    elif event.type == Gdk.EventType.KEY_PRESS and widget and (owner := owner_of(key_taker(widget))):
        is_key = not (Gdk.keyval_name(event.get_keyval()[1]) or "").startswith(NO_KEYS)
        if is_key:
            oracle.note("key", owner)
    Gtk.main_do_event(event)


url, title = sys.argv[1:]
style = Gtk.CssProvider()
style.load_from_data(STYLE)
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
dialogs: list[Gtk.Dialog] = []
lines: dict[str, Gtk.Label] = {}
window = Gtk.Window(title=title)
window.set_default_size(*oracle.WINDOW_SIZE)
window.show()
Gdk.event_handler_set(on_event)
answer = oracle.listen(url, lambda command: GLib.idle_add(obey, command))
Gtk.main()
