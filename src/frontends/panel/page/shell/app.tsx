import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { State } from "../../../../client/index.js";
import { projectOf } from "../../../../protocol/addresses.js";
import { asking } from "../agents/asking.js";
import { AgentDialog } from "../agents/dialogs.js";
import { GesturePage } from "../gestures/gesture-page.js";
import { PageStrokes } from "../gestures/page-strokes.js";
import { ownMenu } from "../model/actions.js";
import { state } from "../model/connection.js";
import { route } from "../model/route.js";
import { OverviewPage } from "../overview/overview-page.js";
import { agentById, tint } from "../parts/agent.js";
import { Stage } from "../terminal/stage.js";
import { TracePage } from "../trace/trace-page.js";
import { Banners } from "./banners.js";
import { Header } from "./header.js";
import { lazyPage } from "./lazy-page.js";
import { isPrefix, Menu } from "./menu.js";
import { NoticeBar } from "./notice-bar.js";
import { Sidebar } from "./sidebar.js";

const FilesPage = lazyPage(async () => (await import("../editor/files-page.js")).FilesPage);
const ReviewPage = lazyPage(async () => (await import("../review/review-page.js")).ReviewPage);
const UsagePage = lazyPage(async () => (await import("../usage/usage-page.js")).UsagePage);

export function App(): JSX.Element {
  return state.value ? <Workspace state={state.value} /> : <Banners />;
}

function Workspace({ state }: { state: State }): JSX.Element {
  const { view } = route.value;
  const active = agentById(state.activeAgent);
  const waiting = state.attention?.length;
  const hasMenu = state.panel.menu || ownMenu.value;
  const title = `${waiting ? `● ${waiting} · ` : ""}${active?.name} · ${projectOf(state.workspace)} · flickmux`;

  useEffect(() => {
    document.title = title;
  }, [title]);

  useLayoutEffect(() => {
    // Captured, because the terminal takes every key.
    addEventListener("keydown", openMenuOnPrefix, true);
    return () => removeEventListener("keydown", openMenuOnPrefix, true);
  }, []);

  return (
    <div class="app" style={tint(state.activeAgent)}>
      <Header state={state} />
      <Banners />
      <div class="columns">
        {state.panel.sidebar && <Sidebar key={state.workspace} state={state} />}
        <main key={state.workspace}>
          {view === "terminal" && (
            <Stage state={state} isCovered={hasMenu || asking.value !== null} />
          )}
          {view === "overview" && <OverviewPage state={state} />}
          {view === "trace" && <TracePage state={state} />}
          {view === "files" && <FilesPage state={state} />}
          {view === "review" && <ReviewPage state={state} />}
          {view === "usage" && <UsagePage />}
          {view === "gestures" && <GesturePage input={state.input} />}
          <NoticeBar />
        </main>
      </div>
      {hasMenu && <Menu state={state} />}
      <AgentDialog />
      <PageStrokes />
    </div>
  );
}

function openMenuOnPrefix(event: KeyboardEvent): void {
  if (!isPrefix(event) || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  event.stopPropagation();
  ownMenu.value = true;
}
