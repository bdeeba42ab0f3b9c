"""An SDL window, as games have, that prints its buttons as a receiver does. SDL ignores events made with SendEvent."""

import ctypes
import json
import struct

SDL_INIT_VIDEO = 0x20
WINDOW_EVENT, BUTTON_DOWN, BUTTON_UP = 0x200, 0x401, 0x402
SHOWN = 1

sdl = ctypes.CDLL("libSDL2-2.0.so.0")
sdl.SDL_CreateWindow.restype = ctypes.c_void_p
if sdl.SDL_Init(SDL_INIT_VIDEO) != 0 or not sdl.SDL_CreateWindow(b"Game", 600, 300, 400, 300, 0):
    raise SystemExit("SDL could not open a window")

event = ctypes.create_string_buffer(56)
while sdl.SDL_WaitEvent(event):
    (kind,) = struct.unpack_from("I", event)
    if kind == WINDOW_EVENT and event.raw[12] == SHOWN:
        print(json.dumps({"type": "ready"}), flush=True)
    elif kind in (BUTTON_DOWN, BUTTON_UP):
        button, x, y = struct.unpack_from("B3xii", event, 16)
        name = {1: "left", 2: "middle", 3: "right"}.get(button)
        print(json.dumps({"type": "button", "down": kind == BUTTON_DOWN, "button": name, "x": x, "y": y}), flush=True)
