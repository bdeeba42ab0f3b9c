# Written by `npm run generate` from the server's schemas. Do not edit.
"""The shapes of steps and replies. At run time they are plain dictionaries."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

Reply = dict[str, Any]
Region = Sequence[int] | str
"""x, y, width and height in desktop pixels."""
Button = Literal["left", "right", "middle", "back", "forward", "primary", "secondary"]
TypingMethod = Literal["auto", "keys", "paste", "physical"]
PostMode = Literal["auto", "background", "focused"]


class Window(TypedDict):
    hwnd: int
    instance: str
    title: str
    process: str
    pid: int
    focused: bool
    rect: list[int] | None
    desktop: int | None
    minimized: bool


class _OcrItemOptional(TypedDict, total=False):
    words: list[Reply]


class OcrItem(_OcrItemOptional):
    text: str
    x: int
    y: int
    box: list[int]
    confidence: float


class _OcrReplyOptional(TypedDict, total=False):
    unreadable: list[Reply]


class OcrReply(_OcrReplyOptional):
    ok: bool
    text: str
    lines: list[str]
    items: list[OcrItem]


class SeenWindow(TypedDict):
    hwnd: int
    title: str
    box: list[int] | None
    focused: bool
    minimized: bool


class _ElementOptional(TypedDict, total=False):
    guess: str
    value: str
    states: list[str]
    hwnd: int


class Element(_ElementOptional):
    ref: str
    role: str
    name: str
    box: list[int] | None


class _LookReplyOptional(TypedDict, total=False):
    sandbox: bool
    width: int
    height: int
    b64: str
    media_type: str
    frame: str
    shows: list[int]


class LookReply(_LookReplyOptional):
    ok: bool
    window: SeenWindow | None
    via: Literal["accessibility", "ocr", "accessibility+ocr", "none"]
    elements: list[Element]
    truncated: bool
    windows: list[SeenWindow]
    text: str


class _StepResultOptional(TypedDict, total=False):
    detail: str
    value: str
    more: int


class StepResult(_StepResultOptional):
    do: Literal["check", "click", "close", "copy", "drag", "focus", "hold", "key", "launch", "menu", "move", "read", "scroll", "select_text", "select", "type", "wait"]
    outcome: Literal["confirmed", "sent", "no_change", "failed", "skipped"]


class _ActReplyOptional(TypedDict, total=False):
    outputs: Reply
    form: Literal["cleared", "gone", "kept"]
    emptied: list[str]
    left_open: list[SeenWindow]
    focus_lost: list[Reply]
    width: int
    height: int
    b64: str
    media_type: str
    frame: str
    shows: list[int]


class ActReply(_ActReplyOptional):
    ok: bool
    steps: list[StepResult]
    changes: list[Reply]
    text: str


class _CheckStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float
    checked: bool


class CheckStep(_CheckStepOptional):
    do: Literal["check"]


class _ClickStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float
    button: Literal["left", "right", "middle", "back", "forward", "primary", "secondary"]
    modifiers: str | list[str]
    clicks: int


class ClickStep(_ClickStepOptional):
    do: Literal["click"]


class _CloseStepOptional(TypedDict, total=False):
    hwnd: int
    title: str
    timeout: float


class CloseStep(_CloseStepOptional):
    do: Literal["close"]


class CopyStep(TypedDict):
    do: Literal["copy"]
    text: str


class _DragStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float
    button: Literal["left", "right", "middle", "back", "forward", "primary", "secondary"]
    modifiers: str | list[str]
    to_ref: str
    to_label: str
    to_near: str
    to_x: int
    to_y: int
    dx: int
    dy: int
    seconds: float


class DragStep(_DragStepOptional):
    do: Literal["drag"]


class _FocusStepOptional(TypedDict, total=False):
    hwnd: int
    title: str


class FocusStep(_FocusStepOptional):
    do: Literal["focus"]


class HoldStep(TypedDict):
    do: Literal["hold"]
    keys: str | list[str]
    seconds: float


class _KeyStepOptional(TypedDict, total=False):
    repeat: int


class KeyStep(_KeyStepOptional):
    do: Literal["key"]
    keys: str | list[str]


class _LaunchStepOptional(TypedDict, total=False):
    app: str
    url: str
    file: str
    args: list[str]
    title: str
    timeout: float


class LaunchStep(_LaunchStepOptional):
    do: Literal["launch"]


class _MenuStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float


class MenuStep(_MenuStepOptional):
    do: Literal["menu"]
    path: list[str]


class _MoveStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float


class MoveStep(_MoveStepOptional):
    do: Literal["move"]


_ReadStepOptional = TypedDict(
    "_ReadStepOptional",
    {
        "ref": str,
        "label": str,
        "role": str,
        "near": str,
        "nth": int,
        "x": int,
        "y": int,
        "frame": str,
        "timeout": float,
        "source": Literal["clipboard"],
        "as": str,
        "offset": int,
    },
    total=False,
)


class ReadStep(_ReadStepOptional):
    do: Literal["read"]


class _ScrollStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float
    direction: Literal["up", "down", "left", "right"]
    notches: int
    until: str


class ScrollStep(_ScrollStepOptional):
    do: Literal["scroll"]


class _SelectTextStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float
    caret: Literal["before", "after"]


class SelectTextStep(_SelectTextStepOptional):
    do: Literal["select_text"]
    text: str


class _SelectStepOptional(TypedDict, total=False):
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float


class SelectStep(_SelectStepOptional):
    do: Literal["select"]
    option: str


class _TypeStepOptional(TypedDict, total=False):
    text: str
    secret: str
    ref: str
    label: str
    role: str
    near: str
    nth: int
    x: int
    y: int
    frame: str
    timeout: float
    replace: bool
    method: Literal["auto", "keys", "paste", "physical"]


class TypeStep(_TypeStepOptional):
    do: Literal["type"]


class _WaitStepOptional(TypedDict, total=False):
    label: str
    timeout: float
    seconds: float


class WaitStep(_WaitStepOptional):
    do: Literal["wait"]
    condition: Literal["text", "text_gone", "window", "window_gone", "change", "stable", "cleared"]


Step = (
    CheckStep
    | ClickStep
    | CloseStep
    | CopyStep
    | DragStep
    | FocusStep
    | HoldStep
    | KeyStep
    | LaunchStep
    | MenuStep
    | MoveStep
    | ReadStep
    | ScrollStep
    | SelectTextStep
    | SelectStep
    | TypeStep
    | WaitStep
)
