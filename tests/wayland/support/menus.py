"""A GTK 4 window with a menu, a drop-down and a tooltip, and no close button. It reports as a receiver does."""

import json

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402

FRUIT = ["Apple", "Banana", "Cherry", "Damson", "Elderberry"]
COLOURS = ["Red", "Green", "Blue", "Yellow", "Purple"]


def report(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


menu, actions = Gio.Menu(), Gio.SimpleActionGroup()
for fruit in FRUIT:
    action = Gio.SimpleAction(name=fruit)
    action.connect("activate", lambda action, _: report("text", text=action.get_name()))
    actions.add_action(action)
    menu.append(fruit, f"fruit.{fruit}")

colours = Gtk.DropDown.new_from_strings(COLOURS)
colours.connect("notify::selected", lambda *_: report("text", text=colours.get_selected_item().get_string()))

hint = Gtk.Label(label="A hint")
hint.connect("map", lambda _: report("text", text="hint"))
hinted = Gtk.Button(label="Hinted", has_tooltip=True)
hinted.connect("query-tooltip", lambda *args: args[-1].set_custom(hint) or True)

box = Gtk.Box(spacing=8, valign="start")
for child in (Gtk.MenuButton(label="Fruit", menu_model=menu), Gtk.Label(label="Colour", mnemonic_widget=colours)):
    box.append(child)
box.append(colours)
box.append(hinted)

window = Gtk.Window(title="Menus", child=box, default_width=500, default_height=360)
window.set_titlebar(Gtk.HeaderBar(show_title_buttons=False))
window.insert_action_group("fruit", actions)
# A shadow as wide as libadwaita's.
style = Gtk.CssProvider()
shadow = "window.csd { box-shadow: 0 6px 32px 16px black; }"
if hasattr(style, "load_from_string"):
    style.load_from_string(shadow)
else:
    style.load_from_data(shadow.encode())
Gtk.StyleContext.add_provider_for_display(window.get_display(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
window.connect("notify::is-active", lambda *_: report("focus", focused=window.is_active()))
window.connect("map", lambda *_: report("ready"))
window.connect("close-request", lambda _: report("text", text="closed"))
window.present()
GLib.MainLoop().run()
