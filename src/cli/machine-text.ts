import type { Client } from "../client/index.js";
import { splitAgent, splitWorkspace } from "../protocol/addresses.js";
import { type Machines, reachInWords, reachOf, unlinked, unlinkedAt } from "../protocol/reach.js";
import { oneLine } from "../screen/sequences.js";

/** A line for each machine that there is no link to. `upshot` is what that means for the listing. */
export function describeUnlinked(
  machines: Machines,
  upshot = "What is listed of it is as last seen.",
): string[] {
  return unlinked(machines).map((one) =>
    oneLine([`${reachInWords(one)}.`, upshot, one.problem].filter(Boolean).join(" ")),
  );
}

/** A workspace, marked if what is known of it may be old. */
export function withReach(machines: Machines, workspace: string): string {
  const machine = unlinkedAt(machines, workspace);
  return machine ? `${workspace} (${reachOf(machine)})` : workspace;
}

/** Undefined for an agent of this machine. */
export function machineOf(client: Client, agent: string): string | undefined {
  return (splitAgent(agent) ?? splitWorkspace(client.options.workspace))?.machine;
}

/** By machine. A command that waits for several agents there still says each thing once. */
const links = new Map<string, "up" | "lost">();

/** For a command that waits for an agent of this machine: says when its link goes, and comes back. */
export function tellOfLink({ remotes }: Machines, machine: string | undefined): void {
  const status = remotes?.find(({ name }) => name === machine);
  if (!status) return;
  const { name, state } = status;
  const before = links.get(name);
  if (state === "connected") {
    if (before === "lost") console.error(`The link to ${name} is back.`);
    links.set(name, "up");
  } else if (before === "up") {
    console.error(`The link to ${name} is lost. Its agents go on, and this waits for it.`);
    links.set(name, "lost");
  } else if (!before && state === "unreachable") {
    console.error(`There is no link to ${name}.`);
    links.set(name, "lost");
  }
}
