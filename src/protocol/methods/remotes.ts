import * as z from "zod";
import { RemoteStatus } from "../remotes.js";
import { request } from "./request.js";

export const remoteMethods = {
  "remote.connect": {
    summary:
      "Tries another machine now, and starts flickmux there if it is stopped. It fails with the reason.",
    request: request({ name: z.string() }),
    response: RemoteStatus,
  },
  "agent.locate": {
    summary: "The workspace and id of an agent, which may be named as `AGENT@MACHINE`.",
    request: request({ agent: z.string() }),
    response: z.object({ workspace: z.string(), agentId: z.string() }),
  },
};
