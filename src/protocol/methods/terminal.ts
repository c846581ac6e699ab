import * as z from "zod";
import { RequestId } from "../frames.js";
import { limits } from "../limits.js";
import { Traits } from "../traits.js";
import { empty, request } from "./request.js";

const size = {
  cols: z.int().min(2).max(limits.terminalCols),
  rows: z.int().min(1).max(limits.terminalRows),
};

const scrollback = z.int().min(0).max(limits.scrollbackLines).nullish();

export const terminalMethods = {
  "terminal.open": {
    summary: "Streams the active agent's terminal under this request's id.",
    request: request({
      ...size,
      scrollback: scrollback.describe(
        "Lines of scrollback to send with each screen, except after falling behind.",
      ),
      agent: z.string().nullish().describe("Stay on this agent, whichever is the active one."),
      panes: z.boolean().nullish().describe("Show the agents that are side by side."),
      alerts: z.boolean().nullish().describe("Send bells, notifications and clipboard writes."),
      bypass: z.boolean().nullish().describe("Offer the bypass."),
      traits: Traits.nullish(),
      usedAt: z
        .number()
        .nullish()
        .describe(
          "After a restart: when it last wrote or resized, since the latest sets the size.",
        ),
    }),
    response: empty,
  },
  "terminal.resize": {
    summary: "Changes a stream's size, and makes it the one that counts.",
    request: request({ stream: RequestId, ...size }),
    response: empty,
  },
  "terminal.describe": {
    summary: "Says that a stream's terminal has other colours now.",
    request: request({ stream: RequestId, traits: Traits }),
    response: empty,
  },
  "terminal.credit": {
    summary: "Lets a stream send this many more bytes.",
    request: request({ stream: RequestId, bytes: z.int().min(0) }),
    response: empty,
  },
  "terminal.close": {
    summary: "Ends a stream.",
    request: request({ stream: RequestId }),
    response: empty,
  },
  "terminal.write": {
    summary: "Sends the user's keys to an agent.",
    request: request({
      agent: z.string(),
      data: z.union([
        z.string(),
        z.instanceof<new () => Uint8Array>(Uint8Array).meta({ title: "bytes" }),
      ]),
      stream: RequestId.nullish(),
      stamp: z
        .object({
          typist: z.string().max(64).describe("A name that no other front end has."),
          seq: z.int().min(1).describe("Rises with each write."),
          seen: z
            .object({ pid: z.int().nullable(), dialog: z.string().nullable() })
            .nullish()
            .describe("The keys are refused if the agent has restarted since, or opened a dialog."),
        })
        .nullish()
        .describe("Keys with a stamp can be sent again after a restart, and are typed once."),
    }),
    response: empty,
  },
  "terminal.stamp": {
    summary:
      "Says that keys with this stamp were typed over the bypass, so that they are not again.",
    request: request({ typist: z.string().max(64), seq: z.int().min(1) }),
    response: empty,
  },
  "terminal.read": {
    summary: "An agent's screen with its scrollback.",
    request: request({
      agent: z.string(),
      format: z.enum(["text", "ansi"]).default("text"),
      scrollback: scrollback.describe("Only so many lines of it."),
    }),
    response: z.object({ data: z.string(), ...size }),
  },
  "panes.set": {
    summary: "Puts agents side by side. With fewer than two, one fills the terminal again.",
    request: request({
      agents: z.array(z.string()).max(limits.panes, `at most ${limits.panes} agents`),
    }),
    response: z.object({ panes: z.array(z.string()) }),
  },
};
