import type { JSX } from "preact";
import type { State } from "../../../../client/index.js";

export function OverviewPage({ state }: { state: State }): JSX.Element {
  return <div class="sheet">{state.workspace}</div>;
}
