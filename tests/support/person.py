"""The person at an X11 desk, through Xlib rather than through anything of the server's.

person.py move X Y | keys [+-]KEYSYM... | remote [+-]KEYSYM... | buttons [+-]NUMBER... | fidget X Y | state
person.py visit WINDOW X Y TEXT
"""

import ctypes
import json
import sys
import time
from ctypes import byref, c_int, c_uint, c_ulong, c_void_p

# Events from these devices look physical. The server's come from the XTEST ones.
XVFB_MOUSE, XVFB_KEYBOARD = 6, 7

xlib, xi, xtest = (ctypes.CDLL(name) for name in ("libX11.so.6", "libXi.so.6", "libXtst.so.6"))
xlib.XOpenDisplay.restype = xi.XOpenDevice.restype = c_void_p
display = c_void_p(xlib.XOpenDisplay(None))
root = c_ulong(xlib.XDefaultRootWindow(display))


def move(x, y):
    xlib.XWarpPointer(display, c_ulong(0), root, 0, 0, 0, 0, int(x), int(y))


def code_of(keysym):
    return xlib.XKeysymToKeycode(display, c_ulong(xlib.XStringToKeysym(keysym.encode()))) & 0xFF


def keys(*strokes):
    keyboard = c_void_p(xi.XOpenDevice(display, c_ulong(XVFB_KEYBOARD)))
    for stroke in strokes:
        xtest.XTestFakeDeviceKeyEvent(display, keyboard, code_of(stroke[1:]), stroke[0] == "+", None, 0, c_ulong(0))


def remote(*strokes):
    """Through the XTEST keyboard, as a VNC server sends them."""
    for stroke in strokes:
        xtest.XTestFakeKeyEvent(display, code_of(stroke[1:]), stroke[0] == "+", c_ulong(0))


def buttons(*strokes):
    mouse = c_void_p(xi.XOpenDevice(display, c_ulong(XVFB_MOUSE)))
    for stroke in strokes:
        xtest.XTestFakeDeviceButtonEvent(display, mouse, int(stroke[1:]), stroke[0] == "+", None, 0, c_ulong(0))


def fidget(x, y):
    """Keeps pulling the pointer to one place, until it is ended."""
    while True:
        move(x, y)
        xlib.XSync(display, 0)
        time.sleep(0.004)


def read_state():
    bits = ctypes.create_string_buffer(32)
    xlib.XQueryKeymap(display, bits)
    window, x, y, unused, mask = c_ulong(), c_int(), c_int(), c_int(), c_uint()
    xlib.XQueryPointer(display, root, *map(byref, (window, window, x, y, unused, unused, mask)))
    down = [f"key {code}" for code in range(256) if bits.raw[code // 8] >> code % 8 & 1]
    down += [f"button {button}" for button in range(1, 6) if mask.value >> (7 + button) & 1]
    return {"down": down, "pointer": {"x": x.value, "y": y.value}}


def state():
    print(json.dumps(read_state()))


def tap(x, y):
    """Gives the keys that were down. It waits until no button is, as that button's window would get the press."""
    while True:
        xlib.XGrabServer(display)
        down = read_state()["down"]
        if "button 1" not in down:
            move(x, y)
            buttons("+1", "-1")
        xlib.XUngrabServer(display)
        xlib.XSync(display, 0)
        if "button 1" not in down:
            return down
        time.sleep(0.002)


def program_has_focus(window):
    """The ids of one program's windows differ only in their low bits."""
    focus = c_ulong()
    xlib.XGetInputFocus(display, byref(focus), byref(c_int()))
    return focus.value >> 18 == int(window) >> 18


def visit(window, x, y, text):
    """Taps once more if the window has not got the focus. Prints the keys that were down at the first tap."""
    print(json.dumps(tap(x, y)))
    time.sleep(0.3)
    if not program_has_focus(window):
        tap(x, y)
        time.sleep(0.3)
    for character in text:
        keys(f"+{character}", f"-{character}")
        xlib.XSync(display, 0)
        time.sleep(0.06)


COMMANDS = {command.__name__: command for command in (move, keys, remote, buttons, fidget, state, visit)}
COMMANDS[sys.argv[1]](*sys.argv[2:])
xlib.XSync(display, 0)
