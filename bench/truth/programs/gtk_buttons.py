"""The GTK controls that are pressed or dragged, and tables."""

import oracle
from gtk_base import Gdk, Gtk, captioned, menu_of, pane, tree_view
from oracle import Json, cues, flag, note, noting, values


def button(control: Json) -> Gtk.Widget:
    fire = noting("fire", control["id"])
    if control["style"] == "link":
        widget = Gtk.LinkButton(label=control["label"], uri="about:blank")
        widget.connect("activate-link", lambda _: fire() or True)
    elif control["style"] == "bare":
        widget = Gtk.EventBox(child=Gtk.Label(label=control["label"], name="pressable"))
        widget.connect("button-release-event", fire)
    else:
        widget = Gtk.Button(label=control["label"])
        widget.connect("clicked", fire)
    return widget


def drawn_box(control: Json) -> Gtk.Widget:
    tick = Gtk.Label(label="☑" if control["on"] else "☐")
    row = Gtk.Box(spacing=6)
    row.add(tick)
    row.add(Gtk.Label(label=control["label"]))
    box = Gtk.EventBox(child=row)
    box.connect("button-release-event", lambda *_: tick.set_text("☐" if tick.get_text() == "☑" else "☑"))
    tick.connect("notify::label", noting("change", control["id"]))
    values[control["id"]] = lambda: flag(tick.get_text() == "☑")
    return box


def tree_item(control: Json) -> Gtk.Widget:
    store = Gtk.TreeStore(str)
    store.append(store.append(None, [control["label"]]), ["Leaf"])
    view = Gtk.TreeView(model=store, headers_visible=False)
    view.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
    if control["on"]:
        view.expand_all()
    for signal in ("row-expanded", "row-collapsed"):
        view.connect(signal, noting("change", control["id"]))
    values[control["id"]] = lambda: flag(view.row_expanded(Gtk.TreePath(0)))
    return pane(view, 60)


def toggle(control: Json) -> Gtk.Widget:
    style = control["style"]
    if style in ("tree", "bare"):
        return tree_item(control) if style == "tree" else drawn_box(control)
    widget = Gtk.Switch() if style == "switch" else Gtk.CheckButton(label=control["label"])
    widget.set_active(control["on"])
    widget.connect("notify::active", noting("change", control["id"]))
    values[control["id"]] = lambda: flag(widget.get_active())
    return captioned(control, widget) if style == "switch" else widget


def action_row(control: Json, name: Gtk.Label) -> Gtk.Widget:
    def path() -> str:
        return f"{control['id']}/{name.get_text()}"

    action = Gtk.Button(label=control["action"])
    action.connect("clicked", lambda _: note("fire", path()))
    row = Gtk.Box(spacing=12)
    row.add(name)
    row.add(action)
    box = Gtk.EventBox(child=row)
    menu = menu_of(Gtk.Menu(), [{"label": label} for label in control["menu"]], path)
    menu.attach_to_widget(box)
    box.connect("button-press-event", lambda _, event: event.triggers_context_menu() and menu.popup_at_pointer(event))
    return box


def rows(control: Json) -> Gtk.Widget:
    names = [Gtk.Label(label=name, xalign=0, width_request=120) for name in control["rows"]]
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=2)
    for name in names:
        column.add(action_row(control, name))
    cues[control["id"]] = lambda cue: [name.set_text(text) for name, text in zip(names, cue["rows"], strict=True)]
    return captioned(control, column)


def note_drop(control: Json, source: int, end: int) -> None:
    if source != end:
        note("fire", f"{control['id']}/{control['rows'][source]}>{control['rows'][end]}")


def draggable_list(control: Json) -> Gtk.Widget:
    view = tree_view([[name] for name in control["rows"]])
    targets = [Gtk.TargetEntry.new("row", Gtk.TargetFlags.SAME_WIDGET, 0)]
    view.enable_model_drag_source(Gdk.ModifierType.BUTTON1_MASK, targets, Gdk.DragAction.COPY)
    view.enable_model_drag_dest(targets, Gdk.DragAction.COPY)

    def on_drop(_view: Gtk.TreeView, context: Gdk.DragContext, x: int, y: int, time: int) -> bool:
        if end := view.get_dest_row_at_pos(x, y):
            note_drop(control, view.get_cursor()[0][0], end[0][0])
        context.finish(True, False, time)
        return True

    view.connect("drag-drop", on_drop)
    return captioned(control, view, pane(view))


def draggable_labels(control: Json) -> Gtk.Widget:
    """Home-made dragging: a press on one label and a release on another. The wheel works meanwhile."""
    height = 30
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for name in control["rows"]:
        column.add(Gtk.Label(label=name, height_request=height))
    surface = Gtk.EventBox(child=column, valign=Gtk.Align.START)
    surface.add_events(Gdk.EventMask.SCROLL_MASK | Gdk.EventMask.SMOOTH_SCROLL_MASK)
    scrolled = pane(surface)
    pressed: list[int] = []

    def on_release(_surface: Gtk.Widget, event: Gdk.EventButton) -> None:
        shown = scrolled.get_vadjustment()
        bottom = min(shown.get_value() + shown.get_page_size(), height * len(control["rows"]))
        if pressed and shown.get_value() <= event.y < bottom:
            note_drop(control, pressed[-1], int(event.y // height))

    surface.connect("button-press-event", lambda _, event: pressed.append(int(event.y // height)))
    surface.connect("button-release-event", on_release)
    return captioned(control, column, scrolled)


def cards(control: Json) -> Gtk.Widget:
    return draggable_list(control) if control["make"] == "native" else draggable_labels(control)


def table(control: Json) -> Gtk.Widget:
    view = tree_view(control["rows"], control["head"])
    scrolled = pane(view)
    scrolled.set_size_request(560, 480 if len(control["rows"]) > 20 else oracle.PANE_HEIGHT)
    values[control["id"]] = lambda: oracle.table_text(control["rows"])
    return captioned(control, view, scrolled)
