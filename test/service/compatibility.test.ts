// What earlier releases stored and said. A folder under fixtures is never edited: add another.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { encode } from "../../src/protocol/codec.js";
import { Subscription } from "../../src/transport/subscription.js";
import { Feed } from "../support/feed.js";
import { Instance, statusAgent } from "../support/instance.js";
import { rawSocket } from "../support/raw-socket.js";
import { writeFixtureDatabase } from "../support/store.js";

/** In a recording, these stand for values that differ at each run. */
const placeholders = { $string: expect.any(String), $number: expect.any(Number) };

test.each(readdirSync("test/fixtures").filter((name) => /^\d+$/.test(name)))(
  "format %s opens, and its exchange replays",
  async (format) => {
    const instance = new Instance();
    const fixture = (name) => resolve("test/fixtures", format, name);
    const read = (name) =>
      readFileSync(fixture(name), "utf8").replaceAll("$WORKSPACE", instance.home);
    for (const name of readdirSync(fixture(".")).filter((name) => name.endsWith(".json")))
      copyFileSync(fixture(name), instance.file(name));
    writeFixtureDatabase(format, instance.file("history.db"), instance.home).close();
    const { command, args } = statusAgent("");
    writeFileSync(instance.file("scripted"), `#!/bin/sh\nexec "${command}" "${args[0]}" "$1"\n`, {
      mode: 0o755,
    });
    instance.write(".profile", `PATH="${instance.home}:$PATH"`);

    const { client } = await instance.serve();
    const control = rawSocket(client.connection.control);
    const feeds = { control: control.frames, events: new Feed(), gestures: new Feed() };
    for (const socket of ["events", "gestures"]) {
      const subscription = new Subscription(client.connection[socket], "", feeds[socket].push);
      onTestFinished(() => subscription.close());
      await client.request("subscription.wait", { socket, marker: subscription.marker });
    }

    const exchange = read("exchange.jsonl").trimEnd().split("\n");
    expect(exchange.length).toBeGreaterThan(20);
    for (const line of exchange) {
      const { send, ...expected } = JSON.parse(line, (_, value) =>
        typeof value === "string" && Object.hasOwn(placeholders, value)
          ? placeholders[value]
          : value,
      );
      if (send) await control.send(encode(send));
      // A later release may add messages, and fields to these.
      for (const [socket, message] of Object.entries(expected)) {
        const same = ({ topic, type, id }) =>
          topic === message.topic && type === message.type && id === message.id;
        expect(await feeds[socket].next(same)).toMatchObject(message);
      }
    }
  },
);
