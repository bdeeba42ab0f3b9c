"""Client for Screen Control: eyes and hands on a real desktop, over its local HTTP API."""

from ._client import ScreenControl
from ._errors import ActError, ScreenControlError
from ._sandbox import Sandbox
from ._types import (
    ActReply,
    Element,
    LookReply,
    OcrItem,
    OcrReply,
    Region,
    Reply,
    SeenWindow,
    Step,
    StepResult,
    Window,
)

SC = ScreenControl

__all__ = [
    "SC",
    "ActError",
    "ActReply",
    "Element",
    "LookReply",
    "OcrItem",
    "OcrReply",
    "Region",
    "Reply",
    "Sandbox",
    "ScreenControl",
    "ScreenControlError",
    "SeenWindow",
    "Step",
    "StepResult",
    "Window",
]
