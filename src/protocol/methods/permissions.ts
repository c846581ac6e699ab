import * as z from "zod";
import { caller, empty, request } from "./request.js";

export const permissionMethods = {
  "permission.answer": {
    summary: "Allows an agent's open request for this once, or denies it.",
    request: request({
      agent: z.string(),
      request: z.string().describe("The id of the request that the user has read."),
      allow: z.boolean(),
      caller,
    }),
    response: empty,
  },
};
