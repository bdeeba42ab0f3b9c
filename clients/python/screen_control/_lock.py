"""A running server holds its data folder's lock, which is a local socket named after the folder."""

import hashlib
import os
import socket
import sys
from pathlib import Path

_ABSTRACT_NAME_BYTES = 108


def _knock(name: str) -> None:
    platform: str = sys.platform
    if platform == "win32":
        Path(rf"\\.\pipe\{name}").open("rb").close()
        return
    address = f"\0{name}".ljust(_ABSTRACT_NAME_BYTES, ".") if platform == "linux" else f"/tmp/{name}.sock"
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(1)
        connection.connect(address)


def server_holds(folder: Path) -> bool:
    digest = hashlib.sha256(os.fsencode(f"{os.path.realpath(folder)}\nserver")).hexdigest()
    try:
        _knock(f"screen-control-{digest[:24]}")
    except OSError as error:
        # Any other failure means that it is there, but busy.
        return not isinstance(error, (FileNotFoundError, ConnectionRefusedError))
    return True
