import type { JSX } from "preact";
import { reachInWords } from "../../../../protocol/reach.js";
import { togglePause } from "../model/actions.js";
import { lostMachine, type Outage, outage, state } from "../model/connection.js";
import { workspaceLink } from "../model/route.js";

/** What stands in the way of work, for as long as it does. */
export function Banners(): JSX.Element | null {
  if (outage.value) {
    return (
      <p class="banner bad" role="alert">
        <strong>Disconnected.</strong> {explain(outage.value)}
      </p>
    );
  }
  if (!state.value) return null;
  const { configProblems, input } = state.value;
  const machine = lostMachine.value;
  return (
    <>
      {machine && (
        <p class={machine.state === "unreachable" ? "banner bad" : "banner"} role="alert">
          <strong>{reachInWords(machine)}.</strong> Its agents go on there. This page shows them as
          last seen, and keeps what you type in the box. {machine.problem}
        </p>
      )}
      {configProblems.map((problem) => (
        <p key={problem} class="banner" role="alert">
          <strong>The last good configuration is running.</strong> {problem}
        </p>
      ))}
      {input.paused && (
        <p class="banner">
          <strong>Gestures are paused.</strong> The right button is back with your applications.{" "}
          <button type="button" class="link" onClick={togglePause}>
            Resume
          </button>
        </p>
      )}
    </>
  );
}

function explain({ code, message }: Outage): JSX.Element {
  switch (code) {
    case "not_running":
      return (
        <>
          The service is not running. This page reconnects after a restart or{" "}
          <code>flickmux start</code>, and keeps what you type.
        </>
      );
    case "no_panel":
      return (
        <>
          {message} If it has ended, <code>flickmux panel</code> gives you a new link. Your agents
          go on.
        </>
      );
    case "unreachable":
    case "unknown_workspace":
      return (
        <>
          {message} <a href={workspaceLink(null)}>Go to the panel's own workspace</a>
        </>
      );
    default:
      return <>{message} Trying again…</>;
  }
}
