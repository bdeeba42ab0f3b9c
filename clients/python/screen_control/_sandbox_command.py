"""Sandboxes are managed by the command line, so that both SDKs and the shell do exactly the same."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ._errors import ScreenControlError, error_from_reply
from ._types import Reply

_NAME_IT = 'Pass its script, as in command=["node", "path/to/screen-control/dist/cli/main.js"].'


def _find_command() -> list[str]:
    """That of the clone or package which holds this file, else the one on the PATH."""
    script = (Path(__file__).parent / "../../../dist/cli/main.js").resolve()
    node = shutil.which("node")
    if node and Path(__file__).parent.parent.parent.name == "clients" and script.exists():
        return [node, str(script)]
    program = shutil.which("screen-control")
    # Windows runs a batch file through its shell, which would read a file's name as a command.
    if program and Path(program).suffix.lower() not in (".cmd", ".bat"):
        return [program]
    raise ScreenControlError("The screen-control command was not found.", "NOT_FOUND", None, _NAME_IT)


def flag(name: str, value: str | Path | bool | None) -> list[str]:
    """Nothing for a value that was left out."""
    if value is None or value is False:
        return []
    return [f"--{name}" if value is True else f"--{name}={value}"]


class SandboxCommand:
    def __init__(self, kube: str | bool | None, data_dir: str | Path | None, command: Sequence[str] | None) -> None:
        self._command = list(command or _find_command())
        folder = Path(data_dir).expanduser().absolute() if data_dir else None
        self._flags = [*flag("kube", kube), *flag("data-dir", folder), "--json"]

    def run(self, action: str, *operands: str, flags: Sequence[str] = ()) -> Reply:
        arguments = [*self._command, "sandbox", action, *flags, *self._flags, "--", *operands]
        ended = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
        # Only a flag that the command cannot take is reported without JSON.
        if not ended.stdout:
            raise ScreenControlError(ended.stderr.strip(), "INVALID_ARGUMENT")
        reply: Reply = json.loads(ended.stdout)
        if not reply.pop("ok"):
            raise error_from_reply(None, reply)
        return reply
