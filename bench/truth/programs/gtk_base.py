"""GTK 3, and what its controls share."""

from collections.abc import Callable

import gi
import oracle
from oracle import Json

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

__all__ = ["GLib", "Gdk", "Gtk", "captioned", "menu_of", "owned", "owner_of", "pane", "tree_view"]


def owned(control_id: str, child: Gtk.Widget) -> Gtk.Widget:
    """Wraps a widget so that all input to it, or to its menus, counts as input to that control."""
    # A visible window would change what GTK tells of the child's place.
    box = Gtk.EventBox(child=child, visible_window=False)
    box.control_id = control_id
    return box


def owner_of(widget: Gtk.Widget | None) -> str | None:
    while widget is not None and not hasattr(widget, "control_id"):
        if isinstance(widget, Gtk.Menu):
            widget = widget.get_attach_widget()
        else:
            widget = widget.get_relative_to() if isinstance(widget, Gtk.Popover) else widget.get_parent()
    return None if widget is None else widget.control_id


def captioned(control: Json, widget: Gtk.Widget, outer: Gtk.Widget | None = None) -> Gtk.Widget:
    """`outer` is what holds the widget, if anything does."""
    caption = Gtk.Label(label=control["label"], xalign=0, yalign=0, margin_top=7, width_request=oracle.CAPTION_WIDTH)
    if not control.get("loose"):
        caption.set_mnemonic_widget(widget)
    row = Gtk.Box(spacing=12)
    row.add(caption)
    row.add(outer or widget)
    return row


def pane(child: Gtk.Widget, height: int = oracle.PANE_HEIGHT) -> Gtk.Widget:
    scrolled = Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN)
    scrolled.set_size_request(oracle.CONTROL_WIDTH, height)
    scrolled.add(child)
    return scrolled


def tree_view(rows: list[list[str]], head: list[str] | None = None) -> Gtk.TreeView:
    store = Gtk.ListStore(*[str] * len(rows[0]))
    for cells in rows:
        store.append(cells)
    view = Gtk.TreeView(model=store, headers_visible=head is not None)
    for index, title in enumerate(head or [""]):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
    return view


def menu_of(shell: Gtk.MenuShell, items: list[Json], path: Callable[[], str]) -> Gtk.MenuShell:
    """Fills a menu or a bar. `path` gives the start of the ids that its items fire."""

    def add(item: Json) -> None:
        def own_path() -> str:
            return f"{path()}/{item['label']}"

        widget = Gtk.MenuItem(label=item["label"], sensitive=not item.get("disabled"), visible=True)
        if "items" in item:
            widget.set_submenu(menu_of(Gtk.Menu(), item["items"], own_path))
        else:
            widget.connect("activate", lambda _: oracle.note("fire", own_path()))
        shell.append(widget)

    for each in items:
        add(each)
    return shell
