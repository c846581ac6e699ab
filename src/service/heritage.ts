import type { Notes } from "../host/host.js";
import type { Display } from "../protocol/display.js";

/** What the user has told a service, and would have to tell the next one again. */
export interface Heritage {
  /** The environment that each workspace was opened with. */
  openers: [folder: string, env: NodeJS.ProcessEnv][];
  /** The desktop that it was moved to, if it was. */
  display: Display | null;
  sshAgent: string | null;
  paused: boolean;
}

const key = "service";

export function inheritedFrom({ inherited }: Notes): Partial<Heritage> {
  return inherited.get(key) ?? {};
}

export function bequeath(notes: Notes, heritage: () => Heritage): void {
  notes.note(key, heritage);
}
