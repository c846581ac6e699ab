import type { JSX } from "preact";
import type { RemoteStatus } from "../../../../client/index.js";
import { outOfReach, reachInWords, reachOf } from "../../../../protocol/reach.js";
import { state } from "../model/connection.js";

/** Beside a project, in place of what its agents were last seen doing. */
export function ReachMark({ machine }: { machine: RemoteStatus }): JSX.Element {
  return (
    <span class="agent-state" data-state={machine.state} title={machine.problem ?? undefined}>
      {reachOf(machine)}
    </span>
  );
}

/** Also those of which no project is known. */
export function MachinesOutOfReach({ saysWhy }: { saysWhy: boolean }): JSX.Element {
  return (
    <>
      {outOfReach(state.value ?? {}).map((machine) => (
        <p key={machine.name} class="hint out-of-reach" title={machine.problem ?? undefined}>
          {reachInWords(machine)}.{" "}
          {saysWhy && `What is shown of it is as last seen. ${machine.problem ?? ""}`}
        </p>
      ))}
    </>
  );
}
