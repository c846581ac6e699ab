import { cliFile } from "./installation.js";

export interface McpOffer {
  command: string;
  args: string[];
  /** Variables of the agent's that the server needs, for agents that pass on only those named. */
  variables: string[];
  /** The tool timeout to give the agent. The server answers a little before it. */
  timeoutSeconds: number;
}

const waitSeconds = 3600;

/** How an agent starts `flickmux mcp`. */
export const mcpOffer: McpOffer = {
  command: process.execPath,
  args: [cliFile, "mcp", "--wait", `${waitSeconds}`],
  variables: ["FLICKMUX_CONNECTION", "FLICKMUX_WORKSPACE", "FLICKMUX_AGENT", "FLICKMUX_CALLER"],
  timeoutSeconds: waitSeconds + 60,
};
