import type { AgentKind } from "../../protocol/state.js";
import type { Adapter } from "./adapter.js";

/** A kind with no adapter is driven as a plain terminal. */
export const adapters: Partial<Record<AgentKind, Adapter>> = {};
