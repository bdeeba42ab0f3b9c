"""What the GTK and Qt programs share: the record of the truth, and the channel. scene.ts describes the JSON."""

import json
import os
import queue
import re
import sys
import threading
import traceback
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

WINDOW_SIZE = (900, 680)
CAPTION_WIDTH = 200
CONTROL_WIDTH = 380
PANE_HEIGHT = 150
NOTICE = "We use biscuits"

# By a control's id, the functions that give its value and its selection, and those that follow a cue.
values: dict[str, Callable[[], str]] = {}
selections: dict[str, Callable[[], str]] = {}
cues: dict[str, Callable[[Json], object]] = {}
_events: list[Json] = []
_errors: list[str] = []


def note(kind: str, control_id: str) -> None:
    _events.append({"id": control_id, "kind": kind})


def noting(kind: str, control_id: str) -> Callable[..., None]:
    """A handler for any signal."""
    return lambda *_: note(kind, control_id)


def forget() -> None:
    values.clear()
    selections.clear()
    cues.clear()


def report(is_open: bool) -> Json:
    if _errors:
        return {"error": _errors[0]}
    events = _events.copy()
    _events.clear()
    return {
        "values": {control_id: read() for control_id, read in values.items()},
        "selections": {control_id: read() for control_id, read in selections.items()},
        "events": events,
        "open": is_open,
    }


def flag(on: bool) -> str:
    return "true" if on else "false"


def table_text(rows: list[list[str]]) -> str:
    return "\n".join("\t".join(cells) for cells in rows)


def laid_out(style: str, text: str) -> str:
    """What a `mask` or a `padded` field makes of its text."""
    digits = re.sub(r"\D", "", text)
    if style == "padded":
        return digits and digits[-2:].zfill(2)
    return "-".join(part for part in (digits[:3], digits[3:6], digits[6:8]) if part)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" "))]


def listen(url: str, hand_over: Callable[[Json], object]) -> Callable[[Json], None]:
    """Passes each command to `hand_over`, on another thread. Gives the function that takes the answer to it."""
    answers: queue.Queue[Json | None] = queue.Queue()
    answers.put(None)

    def exchange() -> None:
        connection = HTTPConnection(urlsplit(url).netloc)
        try:
            while True:
                connection.request("POST", "/next", json.dumps(answers.get()).encode())
                hand_over(json.load(connection.getresponse()))
        finally:
            os._exit(1)

    # A handler that failed has left the record incomplete, so no later report may be trusted.
    sys.excepthook = lambda _type, error, _trace: _errors.append("".join(traceback.format_exception(error)))
    threading.Thread(target=exchange, daemon=True).start()
    return answers.put
