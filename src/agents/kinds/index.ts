import type { AgentKind } from "../../protocol/state.js";
import type { Adapter } from "./adapter.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { hermes } from "./hermes.js";
import { pi } from "./pi.js";

/** A kind with no adapter is driven as a plain terminal. */
export const adapters: Partial<Record<AgentKind, Adapter>> = { claude, codex, pi, hermes };
