import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { drive } from "../../support/driver.js";
import { Instance } from "../../support/instance.js";
import { type CliKind, prepareCli } from "./clis.js";
import { ModelServer } from "./model-server.js";

/** The pace of a hand. Any sooner, the CLIs take a key for part of a paste or a slip. */
export const handMs = 700;

export const never = () => new Promise(() => {});

/** Changes an entry to run its CLI through go-between.mjs. */
export const through = (change: "without-status" | "absorb-enter" | "absorb-escape") => (entry) => {
  const command = join(entry.configDir, change);
  const script = resolve("test/agents/rig/go-between.mjs");
  const words = [process.execPath, script, change, entry.command];
  writeFileSync(command, `#!/bin/sh\nexec "${words.join('" "')}" "$@"\n`, { mode: 0o755 });
  return { ...entry, command };
};

/**
 * A service with a real CLI as its first agent, and a scripted model. `others` are more CLIs, and
 * `adjust` changes the first one's entry or its configuration before it starts. They trust the
 * service's own folder, or else `trusted`.
 */
export async function openRig(
  kind: CliKind,
  { others = [], adjust = (entry) => entry, trusted }: any = {},
) {
  const model = await new ModelServer().start();
  onTestFinished(() => model.stop());
  const instance = new Instance();
  const scratch = {
    home: instance.file("home"),
    workspace: trusted ?? instance.home,
    modelUrl: model.url,
  };
  mkdirSync(scratch.home);
  const [entry, ...rest] = [kind, ...others].map((one) => prepareCli(one, scratch));
  instance.write("agents.json", { notifications: false, agents: [adjust(entry), ...rest] });

  let count = 0;
  const rig = {
    instance,
    model,
    ...(await drive(instance, kind)),

    /** Scripts a turn, and returns the word that its prompt must hold. */
    script(...responses) {
      const marker = `turn${++count}x`;
      model.when(marker, ...responses);
      return marker;
    },

    async press(key) {
      await delay(handMs);
      await rig.type(key);
    },

    requestFor: (marker) =>
      model.requests.until(() => model.requests.items.find((one) => one.marker === marker)),

    /** One whole turn. Returns its marker and all that the model was told. */
    async turn(prompt = (marker) => marker) {
      const reply = `Reply ${count}: "好" & <b>\n\n- it's exact`;
      const marker = rig.script([reply.slice(0, 5), reply.slice(5)]);
      const result = await rig.ask(prompt(marker), { timeoutSeconds: 60 });
      expect(result).toMatchObject({ status: "done", evidence: "hook", reply });
      const { messages } = await rig.requestFor(marker);
      return { marker, told: messages.map(({ text }) => text).join("\n") };
    },
  };

  let lastScreen = "";
  onTestFinished(async () => {
    lastScreen = await rig.screen().catch(() => "");
  });
  onTestFailed(() => console.error(`${lastScreen}\n${rig.service.stderr.items.join("\n")}`));
  return rig;
}
