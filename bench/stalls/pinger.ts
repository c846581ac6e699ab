// A process of its own, so that decoding the large answers is not taken for the service's delay.
// It answers each message with the longest that a request has waited since the last.
import { setTimeout as delay } from "node:timers/promises";
import { connect } from "../../src/client/index.js";

const apartMs = 2;

const client = await connect({ home: process.argv[2] });
let longest = 0;
let isAsked = false;
process.on("message", () => {
  isAsked = true;
});
process.send?.("ready");
for (; ; await delay(apartMs)) {
  const sentAt = performance.now();
  await client.request("state.get", {});
  longest = Math.max(longest, performance.now() - sentAt);
  if (!isAsked) continue;
  process.send?.(longest);
  [longest, isAsked] = [0, false];
}
