"""Prints the text that the active window shows, and where, as its accessibility tree has it."""

import json
from collections.abc import Iterator

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

Box = tuple[int, int, int, int]
SCREEN = Atspi.CoordType.SCREEN
# GTK gives these no text, but shows their names, unless they are as narrow as an icon.
NAMED = {"page tab", "table column header", "push button", "toggle button", "check box", "radio button"}
# No tree tells what these show.
UNTOLD = {"combo box", "entry"}
CLIPPING = {"scroll pane", "viewport", "document web"}


def box_of(node: Atspi.Accessible) -> Box:
    rect = Atspi.Component.get_extents(node, SCREEN)
    return rect.x, rect.y, rect.width, rect.height


def overlap(a: Box, b: Box) -> Box:
    x, y = max(a[0], b[0]), max(a[1], b[1])
    return x, y, max(0, min(a[0] + a[2], b[0] + b[2]) - x), max(0, min(a[1] + a[3], b[1] + b[3]) - y)


def children(node: Atspi.Accessible) -> list[Atspi.Accessible]:
    return [child for index in range(min(300, node.get_child_count())) if (child := node.get_child_at_index(index))]


def text_of(node: Atspi.Accessible, role: str, box: Box) -> str:
    text = Atspi.Text.get_text(node, 0, -1) if "Text" in node.get_interfaces() else ""
    shows_name = role in NAMED and box[2] > 1.4 * box[3] and node.get_toolkit_name() != "Chromium"
    return str(text or (node.get_name() if shows_name else "")).replace("\ufffc", " ").strip()


def texts(node: Atspi.Accessible, clip: Box) -> Iterator[dict[str, object]]:
    if not node.get_state_set().contains(Atspi.StateType.SHOWING):
        return
    role, box = node.get_role_name(), box_of(node)
    if role in UNTOLD:
        yield {"text": "", "box": box, "isUnsure": True}
        return
    inner_clip = overlap(clip, box) if role in CLIPPING else clip
    inner = [each for child in children(node) for each in texts(child, inner_clip)]
    yield from inner
    _, _, width, height = overlap(box, clip)
    # A parent's text repeats that of its children, unless they are the page of a tab.
    if (not inner or role == "page tab") and min(width, height) > 2 and (text := text_of(node, role, box)):
        yield {"text": text, "box": box, "isUnsure": width * height < 0.9 * box[2] * box[3]}


def main() -> None:
    windows = [window for program in children(Atspi.get_desktop(0)) for window in children(program)]
    active = [window for window in windows if window.get_state_set().contains(Atspi.StateType.ACTIVE)]
    print(json.dumps([text for window in active[-1:] for text in texts(window, box_of(window))]))


main()
