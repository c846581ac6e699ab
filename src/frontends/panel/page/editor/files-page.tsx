import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { State } from "../../../../client/index.js";
import { fileLink, go, route } from "../model/route.js";
import { agentById } from "../parts/agent.js";
import { Confirm } from "../parts/dialog.js";
import { IconButton } from "../parts/icon.js";
import { folderName } from "../parts/words.js";
import { PinList } from "../pins/pin-list.js";
import { FilePane } from "./file-pane.js";
import type { FilePlace, OpenFile } from "./open-file.js";
import { close, filesOf, open, shownLast } from "./open-files.js";
import { Tree } from "./tree.js";
import "./editor.css";
import { projectOf } from "../../../../protocol/addresses.js";

const linkTo = ({ place: { agent, path } }: OpenFile): string => fileLink({ path, agent });

/** An address that names nothing means where the user was. */
function placeOf(workspace: string, query: URLSearchParams): FilePlace {
  const last = shownLast.get(workspace);
  if (last && query.size === 0) return last.place;
  const agent = query.get("agent") ?? undefined;
  const known = agentById(agent ?? "");
  // One that has been closed is kept, so that the workspace's file is not taken for its own.
  return {
    workspace,
    agent: known && !known.worktree ? undefined : agent,
    path: query.get("path") ?? "",
  };
}

/** It is keyed by its workspace. */
export function FilesPage({ state }: { state: State }): JSX.Element {
  const { workspace, agents } = state;
  const [place, file] = useMemo(() => {
    const place = placeOf(workspace, route.peek().query);
    return [place, place.path ? open(place) : null];
  }, [route.value]);
  const worktrees = agents.filter(({ worktree }) => worktree);

  function showFolder(agent: string): void {
    shownLast.delete(workspace);
    go(fileLink({ agent }));
  }

  return (
    <div class="sheet files">
      <nav class="file-list" aria-label="Folder">
        {worktrees.length > 0 || place.agent ? (
          <select
            aria-label="Folder to show"
            value={place.agent ?? ""}
            onChange={(event) => showFolder(event.currentTarget.value)}
          >
            <option value="">{projectOf(workspace)}</option>
            {worktrees.map(({ id, name }) => (
              <option key={id} value={id}>
                Worktree of {name}
              </option>
            ))}
          </select>
        ) : (
          <h2 class="eyebrow">{projectOf(workspace)}</h2>
        )}
        <Tree key={place.agent ?? ""} shown={place} />
        <PinList agent={place.agent} />
      </nav>
      <div class="file-pane">
        <Tabs files={filesOf(workspace)} shown={file} />
        {file ? (
          <FilePane key={file} file={file} />
        ) : (
          <div class="empty">
            <h2>Choose a file</h2>
            <p>
              Select lines in it to ask an agent about them, or to pin them for your next prompts.
            </p>
          </div>
        )}
      </div>
    </div>
  );
}

function Tabs({ files, shown }: { files: OpenFile[]; shown: OpenFile | null }): JSX.Element | null {
  const [closing, setClosing] = useState<OpenFile | null>(null);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.querySelector("[data-shown=true]")?.scrollIntoView({ block: "nearest" });
  }, [shown]);

  function drop(file: OpenFile): void {
    const at = files.indexOf(file);
    const next = files[at + 1] ?? files[at - 1];
    close(file);
    if (file === shown) go(next ? linkTo(next) : fileLink({ agent: file.place.agent }));
  }

  if (files.length === 0) return null;
  return (
    <>
      <ul class="file-tabs" aria-label="Open files" ref={list}>
        {files.map((file) => {
          const { agent, path } = file.place;
          const name = folderName(path);
          const isAmbiguous = files.some(
            ({ place }) => place.path !== path && folderName(place.path) === name,
          );
          return (
            <li key={file} data-shown={file === shown}>
              <a href={linkTo(file)} title={path} aria-current={file === shown}>
                {isAmbiguous ? path : name}
                {agent && <small>{agentById(agent)?.name ?? agent}</small>}
                {file.isEdited.value && <span class="unsaved" role="img" aria-label="not saved" />}
              </a>
              <IconButton
                icon="close"
                label={`Close ${path}`}
                onClick={() => (file.isEdited.peek() ? setClosing(file) : drop(file))}
              />
            </li>
          );
        })}
      </ul>
      {closing && (
        <Confirm
          question={`Close ${closing.place.path}?`}
          detail="Your edits to it are not saved."
          verb="Drop the edits"
          onConfirm={() => drop(closing)}
          onClose={() => setClosing(null)}
        />
      )}
    </>
  );
}
