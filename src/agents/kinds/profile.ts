import type { RecordFormat } from "./spending.js";

/** Plain facts about one kind of coding agent. Commands load these too, so they import no library. */
export interface Profile {
  name: string;
  configDir: {
    /** What moves its configuration to another folder. */
    variable: string;
    /** Where that is otherwise, from the user's home. Or what finds it, if more than that decides. */
    usual: string | ((start: Start) => ConfigFolders);
    /** A JSON file in the user's home that it writes too, unless the folder is moved. */
    besideUsual?: string;
    /**
     * What in there holds or names programs, which a sandbox keeps read-only. Each has the text of
     * a file that means the same as none, or null if it is a folder.
     */
    settings: Record<string, string | null>;
    /** The one of those in which it must note that a project is trusted before it goes on. */
    trustIn?: string;
  };
  /** The folders of a project that it takes such settings from. */
  projectSettings?: string[];
  /** The prompts that the default routes of `ask auto` give it. */
  goodAt?: "reviewing" | "planning" | "writing";
  /** It can begin with a copy of another conversation. */
  forks?: true;
  /** What `npm run test:agents` runs. */
  testedVersion?: string;
  /** Variables that it sets for its own children, which would mislead any other program. */
  marks?: RegExp;
  /** Present if its hooks name a file that has its tokens. */
  loadRecordFormat?(): Promise<{ recordFormat: RecordFormat }>;
  /** Present if it takes hooks only from a file of the user's. */
  loadSetup?(): Promise<{ setup: Setup }>;
}

/** All that can decide where an agent looks for its configuration. */
export interface Start {
  env: NodeJS.ProcessEnv;
  args: string[];
  cwd: string;
  home: string;
  platform: NodeJS.Platform;
  readText(file: string): string | null;
}

export interface ConfigFolders {
  /** Where its settings are. */
  own: string;
  /** The same, unless `own` is one of several configurations that this one holds. */
  root: string;
  /** Why it would refuse to start, and what to do. */
  problem?: string;
}

/** How `flickmux agents setup` puts flickmux into an agent's own configuration. */
export interface Setup {
  /** In the agent's configuration folder. */
  fileName: string;
  /** The text with flickmux's entries added or renewed. Throws if it cannot be edited safely. */
  apply(text: string): string;
  /** Why flickmux's entries should be renewed, if they should. Throws if the text is not valid. */
  check(text: string): SetupProblem | null;
  /** What the user will see once it is done. */
  afterwards: string;
}

export interface SetupProblem {
  level: "warning" | "failure";
  /** Follows the file's name. */
  message: string;
}
