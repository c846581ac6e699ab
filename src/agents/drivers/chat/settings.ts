// What the service and the chat program tell each other. A running one may be older than its service,
// so a field is only ever added.
import type { AgentDefinition } from "../../../config/agents.js";
import type { McpOffer } from "../../../platform/mcp-offer.js";
import type { Attachment } from "../../../protocol/attachments.js";
import type { Round } from "../../../store/history.js";
import type { HookCall } from "../../kinds/adapter.js";

export type { Round };

/** The file that it is started with. */
export interface ChatSettings {
  /** Its `env` is in the environment already. */
  definition: AgentDefinition;
  /** The conversation to go on with. */
  resumeId: string | null;
  /** That conversation's last turns in the history, oldest first. */
  rounds: Round[];
  /** What was attached to its prompts, oldest first. */
  attachments: Attachment[];
  mcp: McpOffer;
}

/** The payload of its hook calls. A prompt is answered with context, and a permission with a boolean. */
export interface ChatReport
  extends Pick<HookCall, "signals" | "sessionId" | "permission" | "spending"> {
  /** Why it is about to exit. */
  lastWords?: string;
}
