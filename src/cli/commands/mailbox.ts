import type { Command } from "commander";
import { loadAgentsFile } from "../../config/agents.js";
import { resolvePaths } from "../../platform/paths.js";
import { splitAgent } from "../../protocol/addresses.js";
import { mailInstructions } from "../../tasks/mail.js";
import { type JsonOption, jsonFlag, report } from "../output.js";
import { requireThisMachine } from "../workspace-option.js";

export function define(command: Command): void {
  command
    .argument("<agent>", "one of kind mailbox or desktop")
    .option(...jsonFlag)
    .action((id: string, options: JsonOption) => {
      requireThisMachine("mailbox", splitAgent(id)?.machine);
      const { agents, delegation } = loadAgentsFile(resolvePaths().agentsFile, process.env);
      if (!delegation.mailbox || !agents.some((agent) => agent.id === id && agent.byMail)) {
        throw new Error(
          `Give agents.json a "mailbox" folder, and the agent { "id": "${id}", "kind": "mailbox" }.`,
        );
      }
      const others = agents
        .filter((agent) => agent.delegable && agent.id !== id)
        .map((agent) => agent.id);
      const instructions = mailInstructions(delegation.mailbox, id, others);
      report(options, { instructions }, instructions);
    });
}
