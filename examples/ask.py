"""Asks an agent and prints its reply: ask.py AGENT PROMPT. Needs pyzmq and msgpack."""
import json
import os
import sys
from pathlib import Path

import msgpack
import zmq

state_home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
folder = Path(os.environ.get("FLICKMUX_HOME") or state_home / "flickmux")
connection = json.loads((folder / "connection.json").read_text())

socket = zmq.Context().socket(zmq.DEALER)
if "key" in connection:
    socket.curve_serverkey = connection["key"].encode()
    socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
socket.connect(connection["control"])
payload = {"workspace": os.getcwd(), "agent": sys.argv[1], "prompt": sys.argv[2]}
socket.send(msgpack.packb({"type": "request", "id": 1, "method": "agent.ask", "payload": payload}))

# A waiting client is pinged each second, so a longer silence means that the service has gone.
while socket.poll(10_000):
    frame = msgpack.unpackb(socket.recv())
    if frame["type"] == "ping":
        continue
    result = frame["payload"]
    if result.get("status") != "done":
        sys.exit(f"{result.get('status') or result['code']}: {result['message']}")
    print(result["reply"])
    sys.exit()
sys.exit("flickmux is not running")
