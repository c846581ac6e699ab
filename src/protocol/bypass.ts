// The bypass, on which a front end's keys go straight to the host and their echo comes straight
// back. A running host may be older than the front end, so nothing here may change its meaning.

/** More than this is a paste, and goes through the service. */
export const bypassChars = 64;

export interface BypassKeys {
  ticket: string;
  keys: string;
  /** If the frame with the ticket had `stamped`. */
  stamp?: { typist: string; seq: number };
}

export type BypassReport =
  /** About the oldest keys that have had no answer. Refused ones were not typed. */
  | { type: "typed" | "refused" }
  /** It follows the output numbered `after`. The stream brings it too. */
  | { type: "output"; ticket: string; after: number; seq: number; data: string };
