"""A red window with a green menu, which opens a blue dialog. It prints what is entered in either."""

import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402

style = Gtk.CssProvider()
style.load_from_data(b"#page { background: #f00; } menu, menu * { background: #0f0; } dialog { background: #00f; }")
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
window = Gtk.Window(title="Notes", default_width=500, default_height=int(sys.argv[1]))


def entry():
    field = Gtk.Entry()
    field.connect("activate", lambda done: print(done.get_text(), flush=True))
    return field


def ask(_):
    dialog = Gtk.Dialog(transient_for=window, modal=True, default_width=250, default_height=200)
    dialog.get_content_area().add(entry())
    dialog.show_all()


def copy(_):
    Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).set_text("from the desktop", -1)
    print("copied", flush=True)


menu = Gtk.Menu()
for label, action in (("Ask", ask), ("Copy", copy)):
    item = Gtk.MenuItem(label=label, width_request=200, height_request=60)
    item.connect("activate", action)
    menu.append(item)
bar = Gtk.MenuBar()
bar.append(Gtk.MenuItem(label="File", submenu=menu))
page = Gtk.Box(name="page", orientation="vertical")
page.add(bar)
page.add(entry())
window.add(page)
window.show_all()
Gtk.main()
