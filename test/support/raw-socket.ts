import { onTestFinished } from "vitest";
import { Dealer } from "zeromq";
import { decode } from "../../src/protocol/codec.js";
import { Feed } from "./feed.js";

/** `control` with no client library in between. */
export function rawSocket(endpoint) {
  const socket = new Dealer({ linger: 0 });
  const frames = new Feed();
  socket.connect(endpoint);
  onTestFinished(() => socket.close());
  void (async () => {
    for await (const [frame] of socket) frames.push(decode(frame));
  })();
  return { send: (frame) => socket.send(frame), frames, events: socket.events };
}
