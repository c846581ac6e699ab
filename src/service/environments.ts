import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { withoutAgentMarks } from "../agents/kinds/profiles.js";
import { applyDisplay, currentDisplay } from "../platform/display.js";
import { withHookProgram } from "../platform/hook-program.js";
import {
  foldersOn,
  loginEnvironment,
  openedFrom,
  sessionOf,
} from "../platform/login-environment.js";
import type { Paths } from "../platform/paths.js";
import type { Display } from "../protocol/display.js";
import { sessionVariables } from "../protocol/display-variables.js";
import type { Heritage } from "./heritage.js";

/** What each workspace's programs start with. It holds keys, so it is kept in memory only. */
export class Environments extends EventEmitter<{ changed: [] }> {
  /** The desktop that it was last given. */
  movedTo: Display | null = null;
  /** That of the terminal in which another machine was last added or connected. */
  sshAgent: string | null = null;
  readonly #openers = new Map<string, NodeJS.ProcessEnv>();

  constructor(
    /** What the login shell is asked with. */
    readonly session: NodeJS.ProcessEnv,
    readonly login: NodeJS.ProcessEnv,
    /** Of the terminal that started the service, and so opened its first workspace. */
    readonly starter: NodeJS.ProcessEnv | null,
  ) {
    super();
  }

  /** Asks the login shell. The desktop and the openers are those of the last service, if any. */
  static async gather(
    paths: Paths,
    starter: NodeJS.ProcessEnv | null,
    { display = null, openers = [], sshAgent = null }: Partial<Heritage>,
  ): Promise<Environments> {
    const session = starter ? sessionOf(starter) : { ...process.env };
    if (display) applyDisplay(session, display);
    const { env, problem } = await loginEnvironment(session);
    if (problem) console.error(problem);
    const own = { FLICKMUX_CONNECTION: paths.connectionFile, FLICKMUX_NODE: paths.nodeLink };
    const login = withHookProgram({ ...withoutAgentMarks(env), ...own }, paths);
    const environments = new Environments(session, login, starter);
    environments.movedTo = display;
    environments.sshAgent = sshAgent;
    for (const [folder, opener] of openers) environments.setOpener(folder, opener);
    return environments;
  }

  of(folder: string): NodeJS.ProcessEnv {
    return openedFrom(withoutAgentMarks(this.#openers.get(folder) ?? {}), this.login);
  }

  /** The login environment, with every folder that is on the PATH of the starter or an opener. */
  get widest(): NodeJS.ProcessEnv {
    const folders = [this.login, this.starter ?? {}, ...this.#openers.values()].flatMap(foldersOn);
    return { ...this.login, PATH: [...new Set(folders)].join(delimiter) };
  }

  /** A service that started at login may have no ssh-agent of its own, and a terminal's may have ended. */
  get forSsh(): NodeJS.ProcessEnv {
    const known = [this.login, ...this.#openers.values()].map((env) => env.SSH_AUTH_SOCK);
    const SSH_AUTH_SOCK = [this.sshAgent, ...known].find((socket) => socket && existsSync(socket));
    return { ...this.widest, ...(SSH_AUTH_SOCK && { SSH_AUTH_SOCK }) };
  }

  offerSshAgent(socket: string): void {
    this.sshAgent = socket;
    this.emit("changed");
  }

  get openers(): [folder: string, env: NodeJS.ProcessEnv][] {
    return [...this.#openers];
  }

  hasOpener(folder: string): boolean {
    return this.#openers.has(folder);
  }

  setOpener(folder: string, env: NodeJS.ProcessEnv): void {
    this.#openers.set(folder, { ...env });
    this.emit("changed");
  }

  forgetOpener(folder: string): void {
    if (this.#openers.delete(folder)) this.emit("changed");
  }

  /** Puts all that starts from now on on this desktop. */
  async moveTo(display: Display): Promise<void> {
    const before = currentDisplay(this.session);
    applyDisplay(this.session, display);
    this.movedTo = display;
    this.emit("changed");
    const after = currentDisplay(this.session);
    if (isDeepStrictEqual(before, after)) return;

    applyDisplay(this.login, display);
    const given = sessionVariables.filter((name) => display[name]);
    for (const opener of this.#openers.values()) for (const name of given) delete opener[name];

    // A profile may choose its own ssh-agent, always or only when it is given none.
    const { env, problem } = await loginEnvironment(this.session);
    if (problem || !isDeepStrictEqual(after, currentDisplay(this.session))) return;
    for (const name of given) this.login[name] = env[name];
  }
}
