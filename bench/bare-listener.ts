// The yardstick for latency: a uiohook-napi listener that publishes on release and does nothing else.
import { uIOhook } from "uiohook-napi";
import { Publisher } from "../src/transport/publisher.js";

const [endpoint = "", marker = ""] = process.argv.slice(2);
const publisher = new Publisher();
await publisher.bind(endpoint);
await publisher.joined(marker);

uIOhook.on("mouseup", () => publisher.publish("released", { payload: {} }));
uIOhook.start();
process.send?.("ready");
