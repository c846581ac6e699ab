import * as z from "zod";
import { limits } from "../limits.js";
import { UsageReport, UsageSum } from "../usage.js";
import { all, request } from "./request.js";

const id = z.string().min(1).nullish().describe("Its id or the start of it, in any workspace.");

export const usageMethods = {
  "usage.get": {
    summary: "Tokens and estimated cost, in all and by day, workspace, agent, model and task.",
    request: request({
      agent: z.string().nullish(),
      task: id,
      turn: id,
      since: z.number().nullish().describe("Only turns that began at or after this time."),
      until: z.number().nullish().describe("Only turns that began before this time."),
      timeZone: z.string().nullish().describe("For days, as Europe/Oslo. Default: the service's."),
      all,
      alone: z.boolean().nullish().describe("Leaves out the machines that this one has joined."),
    }),
    response: UsageReport,
  },
  "usage.list": {
    summary: "What each of these turns used. Those of shells and other programs are left out.",
    request: request({ turns: z.array(z.string()).max(limits.usageTurns) }),
    response: z.object({ turns: z.array(z.object({ turnId: z.string(), usage: UsageSum })) }),
  },
};
