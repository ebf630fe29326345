"""Xvfb has no window manager, so this stands in for the close button of one."""

import sys

from Xlib import X, display, error, protocol

server = display.Display()


def is_owed(window):
    try:
        return window.get_wm_name() == "Owed" and window.get_geometry().width > 500
    except error.XError:
        return False


owed = next(filter(is_owed, server.screen().root.query_tree().children), None)
if sys.argv[1] == "close":
    asked = (32, [server.intern_atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0])
    kind = server.intern_atom("WM_PROTOCOLS")
    owed.send_event(protocol.event.ClientMessage(window=owed, client_type=kind, data=asked))
    server.sync()
elif owed is None:
    print("gone")
else:
    print("shown" if owed.get_attributes().map_state == X.IsViewable else "hidden")
