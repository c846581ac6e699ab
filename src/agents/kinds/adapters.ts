import type { CodingKind } from "../../protocol/kinds.js";
import type { Adapter } from "./adapter.js";
import { loadEach } from "./load.js";

export const adapters: Record<CodingKind, Adapter> = await loadEach("adapter");
