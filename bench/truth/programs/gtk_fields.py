"""The GTK controls that hold a text, a number or a choice."""

import oracle
from gtk_base import Gdk, GLib, Gtk, captioned, pane, tree_view
from oracle import Json, noting, selections, values


def keep_indent(view: Gtk.TextView, event: Gdk.EventKey) -> bool:
    if event.keyval != Gdk.KEY_Return:
        return False
    buffer = view.get_buffer()
    line = buffer.props.text[: buffer.props.cursor_position].split("\n")[-1]
    buffer.insert_at_cursor("\n" + oracle.indent_of(line))
    return True


def text_area(control: Json) -> Gtk.Widget:
    view = Gtk.TextView()
    buffer = view.get_buffer()
    buffer.set_text(control["value"])
    buffer.connect("changed", noting("change", control["id"]))
    if control["style"] == "indenting":
        view.connect("key-press-event", keep_indent)

    def selection() -> str:
        start, end = [each.get_offset() for each in buffer.get_selection_bounds()] or [buffer.props.cursor_position] * 2
        return f"{buffer.props.text[:start]}[{buffer.props.text[start:end]}]"

    values[control["id"]] = lambda: buffer.props.text
    selections[control["id"]] = selection
    return captioned(control, view, pane(view, 90))


def lay_out(entry: Gtk.Entry, style: str) -> None:
    text = oracle.laid_out(style, entry.get_text())
    if text != entry.get_text():
        entry.set_text(text)
        entry.set_position(-1)


def field(control: Json) -> Gtk.Widget:
    style = control["style"]
    if style in ("multiline", "indenting"):
        return text_area(control)
    if style == "spinner":
        entry = Gtk.SpinButton.new_with_range(0, 999, 1)
        entry.set_value(int(control["value"]))
    else:
        entry = Gtk.Entry(text=control["value"], visibility=style != "password", width_request=oracle.CONTROL_WIDTH)
        entry.set_max_length(control.get("maxLength", 0))
    entry.set_editable(not control.get("readOnly"))
    entry.connect("changed", noting("change", control["id"]))
    if style in ("mask", "padded"):
        # An entry moves its caret after this signal. The priority puts the layout before the next key.
        entry.connect("changed", lambda _: GLib.idle_add(lay_out, entry, style, priority=GLib.PRIORITY_HIGH))

    def selection() -> str:
        start, end = entry.get_selection_bounds() or [entry.get_position()] * 2
        return f"{entry.get_text()[:start]}[{entry.get_text()[start:end]}]"

    values[control["id"]] = entry.get_text
    selections[control["id"]] = selection
    return captioned(control, entry)


def slider(control: Json) -> Gtk.Widget:
    scale = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, control["max"], 1)
    scale.set_size_request(oracle.CONTROL_WIDTH, -1)
    scale.set_value(control["value"])
    scale.connect("value-changed", noting("change", control["id"]))
    values[control["id"]] = lambda: f"{scale.get_value():g}"
    return captioned(control, scale)


def combo_box(control: Json) -> Gtk.Widget:
    combo = Gtk.ComboBoxText()
    for name in control["options"]:
        combo.append(name, name)
    combo.set_active_id(control["chosen"][0])
    combo.connect("changed", noting("change", control["id"]))
    values[control["id"]] = combo.get_active_text
    return captioned(control, combo)


def popover_list(control: Json) -> Gtk.Widget:
    """A home-made drop-down list: a button that shows the choice, and a popover of flat buttons."""
    face = Gtk.Button(label=control["chosen"][0])
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    popover = Gtk.Popover(relative_to=face, child=column, position=Gtk.PositionType.BOTTOM)

    def choose(option: Gtk.Button) -> None:
        face.set_label(option.get_label())
        oracle.note("change", control["id"])
        popover.hide()

    for name in control["options"]:
        option = Gtk.Button(label=name, relief=Gtk.ReliefStyle.NONE)
        option.connect("clicked", choose)
        column.add(option)
    face.connect("clicked", lambda _: popover.show_all())
    values[control["id"]] = face.get_label
    return captioned(control, face)


def list_view(control: Json) -> Gtk.Widget:
    options = control["options"]
    view = tree_view([[name] for name in options])
    selection = view.get_selection()
    selection.set_mode(Gtk.SelectionMode.MULTIPLE if control["style"] == "multiple" else Gtk.SelectionMode.SINGLE)
    view.set_cursor(options.index(control["chosen"][0]))
    selection.connect("changed", noting("change", control["id"]))
    values[control["id"]] = lambda: "|".join(options[path[0]] for path in selection.get_selected_rows()[1])
    values[f"{control['id']}/rows"] = lambda: "\n".join(options)
    return captioned(control, view, pane(view))


def tabs(control: Json) -> Gtk.Widget:
    notebook = Gtk.Notebook()
    for name in control["options"]:
        notebook.append_page(Gtk.Box(height_request=12, visible=True), Gtk.Label(label=name))
    notebook.set_current_page(control["options"].index(control["chosen"][0]))
    notebook.connect("switch-page", noting("change", control["id"]))
    values[control["id"]] = lambda: control["options"][notebook.get_current_page()]
    return captioned(control, notebook)


def radios(control: Json) -> Gtk.Widget:
    row = Gtk.Box(spacing=8)
    for name in control["options"]:
        radio = Gtk.RadioButton.new_with_label_from_widget(next(iter(row.get_children()), None), name)
        radio.set_active(name in control["chosen"])
        radio.connect("toggled", noting("change", control["id"]))
        row.add(radio)
    values[control["id"]] = lambda: "|".join(each.get_label() for each in row.get_children() if each.get_active())
    return captioned(control, row)


def choice(control: Json) -> Gtk.Widget:
    dropdown = combo_box if control["make"] == "native" else popover_list
    builders = {"dropdown": dropdown, "list": list_view, "multiple": list_view, "tabs": tabs, "radios": radios}
    return builders[control["style"]](control)
