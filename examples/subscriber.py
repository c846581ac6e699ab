"""Prints each gesture that flickmux recognises. Needs pyzmq and msgpack."""
import json
import os
from pathlib import Path

import msgpack
import zmq

state_home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
folder = Path(os.environ.get("FLICKMUX_HOME") or state_home / "flickmux")
connection = json.loads((folder / "connection.json").read_text())

socket = zmq.Context().socket(zmq.SUB)
socket.subscribe("gesture.recognized")
if "key" in connection:
    socket.curve_serverkey = connection["key"].encode()
    socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
socket.connect(connection["gestures"])

while True:
    topic, body = socket.recv_multipart()
    gesture = msgpack.unpackb(body)["payload"]
    print(f"{gesture['name']} {gesture['score']:.2f}", flush=True)
