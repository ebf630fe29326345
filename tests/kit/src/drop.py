"""Drags files onto Owed's window as a file manager does, by the XDND protocol."""

import sys
from pathlib import Path

from Xlib import X, Xatom, display, protocol

server = display.Display()
atom, root = server.intern_atom, server.screen().root
owed = next(it for it in root.query_tree().children if it.get_wm_name() == "Owed" and it.get_geometry().width > 500)
source = root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
source.change_property(atom("XdndActionList"), Xatom.ATOM, 32, [atom("XdndActionCopy")])
files = "".join(f"{Path(path).as_uri()}\r\n" for path in sys.argv[1:]).encode()


def tell(kind, *words):
    data = (32, [source.id, *words, 0, 0, 0, 0][:5])
    owed.send_event(protocol.event.ClientMessage(window=owed, client_type=atom(kind), data=data))
    server.flush()


def hover():
    place = owed.get_geometry()
    middle = (place.x + place.width // 2) << 16 | (place.y + place.height // 2)
    tell("XdndPosition", 0, middle, X.CurrentTime, atom("XdndActionCopy"))


def hand_over(asked):
    asked.requestor.change_property(asked.property, asked.target, 8, files)
    fields = {name: getattr(asked, name) for name in ["time", "requestor", "selection", "target", "property"]}
    asked.requestor.send_event(protocol.event.SelectionNotify(**fields))
    server.flush()


tell("XdndEnter", 5 << 24, atom("text/uri-list"))
hover()
handed_over = False
while True:
    event = server.next_event()
    if event.type == X.SelectionRequest:
        hand_over(event)
        handed_over = True
    elif event.type == X.ClientMessage and event.client_type == atom("XdndFinished"):
        break
    elif event.type == X.ClientMessage and event.client_type == atom("XdndStatus"):
        accepts = event.data[1][1] & 1
        tell("XdndDrop", 0, X.CurrentTime) if accepts and handed_over else hover()
