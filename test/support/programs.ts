import { drive } from "./driver.js";
import { Instance } from "./instance.js";

/** Judged by silence, even if it is a shell that could mark its commands. */
export const quick = { silenceMs: 700, shellIntegration: false };
export const bash = {
  id: "bash",
  command: "bash",
  args: ["--norc"],
  env: { PS1: "\\w$ " },
  ...quick,
};
export const dash = { id: "dash", ...quick };
export const python = { id: "python", command: "/usr/bin/python3", args: ["-q"], ...quick };

/** A service with these agents, and the means to use the first. */
export async function startAgents(...agents) {
  const instance = new Instance({ agents });
  return { instance, ...(await drive(instance, agents[0].id)) };
}
