import * as z from "zod";
import { RequestId } from "../frames.js";
import { limits } from "../limits.js";
import { empty, request } from "./request.js";

const size = {
  cols: z.int().min(2).max(limits.terminalCols),
  rows: z.int().min(1).max(limits.terminalRows),
};

export const terminalMethods = {
  "terminal.open": {
    summary: "Streams the active agent's terminal under this request's id.",
    request: request({
      ...size,
      scrollback: z
        .int()
        .min(0)
        .max(limits.scrollbackLines)
        .nullish()
        .describe("Lines of scrollback to send with each screen, except after falling behind."),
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
  "terminal.read": {
    summary: "An agent's screen with its scrollback.",
    request: request({ agent: z.string(), format: z.enum(["text", "ansi"]).default("text") }),
    response: z.object({ data: z.string(), ...size }),
  },
};
