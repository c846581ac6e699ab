import type { Card } from "../../protocol/tasks.js";
import type { Postage } from "../../tasks/courier.js";

/** How far a card for another machine has got. It passes to the next service, as a note. */
export interface Slip extends Partial<Postage> {
  /** `left`: it was written to a link, and no answer has come. */
  stage: "here" | "left" | "there";
  /** Until it is there, since the stored card may be erased. */
  prompt?: string;
  /** Why it is not to be sent, and how it ends unless it has arrived already. */
  held?: { status: Card["status"]; why: string };
  isCutShort?: boolean;
}

export const slipPrefix = "far card ";
