import { mkdirSync, readFileSync } from "node:fs";
import { Instance, shellAgent } from "../support/instance.js";
import { serveOverSsh } from "./sshd.js";

interface MachineOptions {
  agents?: object[];
  /** More of agents.json. */
  config?: object;
  gestures?: object;
  env?: object;
  /** Runs before its service starts. */
  prepare?(machine: Machine): unknown;
}

/** An instance with a project `app` in its home, in which its commands run. */
export class Machine extends Instance {
  project = this.file("app");

  constructor({ config, prepare: _, ...options }: MachineOptions) {
    super(options);
    mkdirSync(this.project);
    this.configure(config);
  }

  spawn(command, args, options = {}) {
    return super.spawn(command, args, { cwd: this.project, ...options });
  }

  /** Sets these fields of agents.json. */
  configure(fields = {}) {
    const before = JSON.parse(readFileSync(this.file("agents.json"), "utf8"));
    this.write("agents.json", { ...before, ...fields });
  }

  /** In the background, so that `restart` works. */
  async start() {
    const { code, stderr } = await this.cli(["start"]);
    if (code !== 0) throw new Error(stderr);
  }
}

interface RigOptions {
  near?: MachineOptions;
  far?: MachineOptions;
  /** More of the entry for `box`, such as `allow`. */
  remote?: object;
}

/** Two machines and an sshd. Neither service runs, and neither knows of the other. */
export async function twoMachines(options: RigOptions & { shell?: string } = {}) {
  const agents = (...ids: string[]) => ids.map((id) => shellAgent(id));
  const far = new Machine({ agents: agents("far1", "far2"), ...options.far });
  const ssh = await serveOverSsh(far, options.shell);
  // Made last, so that it is stopped first and starts nothing over there again.
  const near = new Machine({ agents: agents("near1", "near2"), ...options.near });
  await Promise.all([options.far?.prepare?.(far), options.near?.prepare?.(near)]);
  return { near, far, ...ssh, settings: { ...ssh.settings, as: "laptop", ...options.remote } };
}

/**
 * The near machine, `laptop`, has joined the far one as `box`. Each has `app` open, and `workspace` is
 * the far one as the near service names it. The rest is what `near.observe()` gives.
 */
export async function joined(options: RigOptions = {}) {
  const rig = await twoMachines(options);
  const { near, far, settings, network } = rig;
  near.configure({ remotes: { box: settings } });
  await far.start();
  await near.start();
  const observed = await near.observe(near.project);

  /** Waits until `box` is in one of these states. It follows the first near service only. */
  const untilBox = (...states: string[]) =>
    observed.stateWhere(({ remotes }) => states.includes(remotes?.[0]?.state));
  await untilBox("connected");
  return {
    ...rig,
    ...observed,
    workspace: `box:${far.project}`,
    untilBox,
    /** Cuts the network, and waits until the near service knows. */
    async cut() {
      network.cut();
      await untilBox("connecting", "unreachable");
    },
    /** Mends the network, and has the link made without waiting for the next try. */
    async mend() {
      network.mend();
      await observed.client.request("remote.connect", { name: "box" });
      await untilBox("connected");
    },
  };
}
