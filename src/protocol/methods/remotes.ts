import * as z from "zod";
import { type ErrorCode, errorCodes } from "../errors.js";
import { Joiner, MachineName, RemoteStatus, RemoteStatuses } from "../remotes.js";
import { empty, request } from "./request.js";

const sshAgent = z
  .string()
  .nullish()
  .describe("The SSH_AUTH_SOCK for ssh to use from now on, while that socket is there.");

export const remoteMethods = {
  "remote.list": {
    summary: "The machines that this one has joined, and those that have joined it.",
    request: request({}),
    response: z.object({ remotes: RemoteStatuses, joiners: z.array(Joiner) }),
  },
  "remote.try": {
    summary:
      "Tries a machine with the fields of an entry of `remotes`, and starts flickmux there. It adds nothing.",
    request: request({
      name: MachineName,
      destination: z.string(),
      sshArgs: z.array(z.string()).nullish(),
      command: z.string().nullish(),
      as: MachineName.nullish(),
      sshAgent,
    }),
    response: z.object({ version: z.string() }),
  },
  "remote.connect": {
    summary:
      "Tries another machine now, and starts flickmux there if it is stopped. It fails with the reason.",
    request: request({ name: z.string(), sshAgent }),
    response: RemoteStatus,
  },
  "remote.join": {
    summary:
      "For `flickmux bridge`: this client leads to the machine `name`, until it disconnects.",
    request: request({
      name: MachineName,
      identity: z.string().describe("Tells two machines of one name apart."),
    }),
    response: empty,
  },
  "remote.listen": {
    summary: "For `flickmux bridge`: answers once there are requests for its machine.",
    request: request({}),
    response: z.object({
      requests: z.array(z.object({ id: z.int(), method: z.string(), payload: z.unknown() })),
      cancelled: z.array(z.int()).describe("Those that nobody waits for any more."),
    }),
  },
  "remote.answer": {
    summary: "For `flickmux bridge`: what its machine said to one of them.",
    request: request({
      id: z.int(),
      answer: z.unknown().optional(),
      error: z
        .object({ code: z.enum(Object.keys(errorCodes) as ErrorCode[]), message: z.string() })
        .nullish(),
    }),
    response: empty,
  },
  "agent.locate": {
    summary: "The workspace and id of an agent, which may be named as `AGENT@MACHINE`.",
    request: request({ agent: z.string() }),
    response: z.object({ workspace: z.string(), agentId: z.string() }),
  },
};
