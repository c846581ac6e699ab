import { aborted } from "node:util";
import type { ChatSettings } from "../../../agents/drivers/chat/settings.js";
import type { ServedTools } from "../../../tools/served.js";
import type { Tool } from "../../../tools/tool.js";
import { editTool } from "./edit.js";
import { listTool } from "./list.js";
import type { Offer } from "./offer.js";
import { readTool } from "./read.js";
import { runTool } from "./run.js";
import { searchTool } from "./search.js";

/** Gives the tools that there are now, the built-in ones first. Commands get none of `secrets`. */
export function toolbox(
  settings: ChatSettings,
  secrets: string[],
  onProblem: (text: string) => void,
): (signal: AbortSignal) => Promise<Offer[]> {
  const root = process.cwd();
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !secrets.includes(name)),
  );
  const own = [readTool, listTool, searchTool, editTool, runTool].map((tool) => tool(root, env));
  let served: Promise<ServedTools> | null = null;
  return async (signal) => {
    served ??= import("../../../tools/served.js").then(({ openServedTools }) =>
      openServedTools(settings, onProblem),
    );
    const tools = await Promise.race([served.then((all) => all.list()), aborted(signal, signal)]);
    signal.throwIfAborted();
    const others = (tools ?? []).filter((tool) => own.every(({ name }) => name !== tool.name));
    return [...own, ...others.map(offerOf)];
  };
}

function offerOf(tool: Tool): Offer {
  const { name, description, inputSchema, readOnly } = tool;
  return {
    name,
    description,
    inputSchema,
    plan: async (args) => ({
      question: readOnly ? null : args,
      carryOut: (signal) => tool.call(args, signal),
    }),
  };
}
