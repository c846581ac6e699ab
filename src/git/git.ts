import { posix } from "node:path";
import { refuse } from "../protocol/errors.js";
import { oneLine } from "../screen/sequences.js";
import { type GitCall, type GitOutput, runGit } from "./process.js";

/** A flickmux that was started from a git hook would otherwise work on that hook's repository. */
const redirecting = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;
/** With a broken `.git`, git would take settings from the folder's own files, and run what they name. */
const onlyDotGit = ["-c", "safe.bareRepository=explicit"];
const namedFiles = 20;

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** The user's git, in one folder. */
export class Git {
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly folder: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.env = Object.fromEntries(Object.entries(env).filter(([name]) => !redirecting.test(name)));
  }

  in(folder: string): Git {
    return new Git(folder, this.env);
  }

  /** For output that need not be text. A failure is a result too. */
  async bytes(args: string[], call: Partial<GitCall> = {}): Promise<GitOutput> {
    // A `status` that took the index's lock could fail a command that an agent runs meanwhile.
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: "0", ...call.env };
    const words = ["-C", this.folder, ...onlyDotGit, ...args];
    const output = await runGit(words, { maxBytes: 64 << 20, ...call, env });
    if (output.code === "missing") refuse("This needs git, which is not on the PATH.");
    return output;
  }

  /** A failure is a result too. */
  async attempt(args: string[], variables: NodeJS.ProcessEnv = {}): Promise<GitResult> {
    const { code, stdout, stderr } = await this.bytes(args, { env: variables });
    return {
      code: typeof code === "number" ? code : 128,
      stdout: stdout.toString(),
      stderr: stderr.toString(),
    };
  }

  /** What it printed, or an error in git's own words. */
  async run(args: string[], variables?: NodeJS.ProcessEnv): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, variables);
    if (code !== 0) refuse(`git ${args[0]} failed: ${oneLine(stderr.trim()).slice(-1000)}`);
    return stdout.replace(/\n$/, "");
  }

  /** For a command that is given `-z`. */
  async list(args: string[]): Promise<string[]> {
    return (await this.run(args)).split("\0").filter(Boolean);
  }

  /** Undefined if there is no such commit. */
  async commitOf(name: string): Promise<string | undefined> {
    const { stdout } = await this.attempt(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
    return stdout.trim() || undefined;
  }

  count(revisions: string[]): Promise<number> {
    return this.run(["rev-list", "--count", ...revisions]).then(Number);
  }

  /** Empty if it is not set. Any way of saying yes or no gives `true` or `false`. */
  async setting(name: string): Promise<string> {
    return (await this.attempt(["config", "--type=bool-or-str", "--get", name])).stdout.trim();
  }

  /** Ignored or not. */
  untrackedIn(folder: string): Promise<string[]> {
    const flags = ["--others", "--directory", "--no-empty-directory", "-z"];
    return this.list(["ls-files", ...flags, "--", `:(top,literal)${folder}`]);
  }

  /** Changed, staged and new files. Ignored ones are none of them. */
  async uncommitted(): Promise<string[]> {
    const flags = ["--untracked-files=all", "--ignore-submodules=none", "--no-renames"];
    return (await this.list(["status", "--porcelain", "-z", ...flags])).map((row) => row.slice(3));
  }

  /** The ignored files that these patterns name or, with none, all, by their topmost folders. */
  ignored(patterns: string[]): Promise<string[]> {
    const which = patterns.map((path) => `:(top)${posix.normalize(path.trim())}`);
    const flags = ["--others", "--ignored", "--exclude-standard", "-z"];
    return this.list(["ls-files", ...flags, ...(which[0] ? ["--", ...which] : ["--directory"])]);
  }
}

export function nameFiles(files: string[]): string {
  const more = files.length > namedFiles ? ` and ${files.length - namedFiles} more` : "";
  return `${oneLine(files.slice(0, namedFiles).join(", "))}${more}`;
}
