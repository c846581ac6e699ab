import { isAbsolute } from "node:path";
import { namesFrom } from "../platform/paths.js";
import type { fileMethods } from "../protocol/methods/files.js";
import type { Parts } from "./parts.js";
import type { Handlers } from "./requests.js";

interface Named {
  workspace?: string | null;
  agent?: string | null;
}

export function fileHandlers({
  workspaces,
  pins: store,
  surroundings: { pins, selections },
}: Parts): Handlers<keyof typeof fileMethods> {
  function whereOf({ workspace: folder, agent }: Named): { workspace: string; cwd: string } {
    const workspace = workspaces.find(folder);
    const cwd = agent == null ? workspace.folder : workspace.agent(agent).instance.cwd;
    return { workspace: workspace.folder, cwd };
  }

  return {
    "files.list": async (request) => {
      const { listFolder } = await import("../files/list.js");
      return listFolder(whereOf(request).cwd, request.path ?? "");
    },

    "files.read": async (request) => {
      const { readTextFile } = await import("../files/read.js");
      return { file: await readTextFile(whereOf(request).cwd, request.path) };
    },

    "files.save": async (request) => {
      const { saveTextFile } = await import("../files/save.js");
      return saveTextFile(whereOf(request).cwd, request);
    },

    "selection.set": (request, { peer }) => {
      const { selection } = request;
      // If the next line refuses this one, the one before must not stand for it.
      if (selections.set(peer.id, null)) peer.onGone(() => selections.forget(peer.id));
      if (selection)
        selections.set(peer.id, { ...selection, ...whereOf({ ...request, ...selection }) });
      return {};
    },

    "pins.list": async (request) => {
      const where = whereOf(request);
      // Every panel asks, and must not load the code for nothing.
      if (store.of(where.workspace).length === 0) return { pins: [] };
      return { pins: (await (await pins()).attachment(where)).pins };
    },

    "pins.add": async ({ workspace, agent, path, lines }) => {
      // A command that is run in a worktree gives a whole path, and knows of no agent.
      const holder = workspaces
        .find(workspace)
        .agents.find(
          ({ instance }) => instance.worktree && isAbsolute(path) && namesFrom(instance.cwd, path),
        );
      const where = whereOf({ workspace, agent: agent ?? holder?.id });
      const { isNew: _, ...pin } = await (await pins()).add(where, path, lines ?? null);
      return pin;
    },

    "pins.remove": async ({ workspace, ids }) => ({
      removed: (await pins()).remove(workspaces.find(workspace).folder, ids),
    }),
  };
}
