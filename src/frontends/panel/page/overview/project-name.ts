import { splitWorkspace } from "../../../../protocol/addresses.js";

/** A project's name, with its machine if that is another, and as many parents as tell it from the others there. */
export function projectName(workspace: string, workspaces: string[]): string {
  const machine = splitWorkspace(workspace)?.machine;
  const pathOf = (one: string): string => splitWorkspace(one)?.folder ?? one;
  const others = workspaces.filter(
    (other) => other !== workspace && splitWorkspace(other)?.machine === machine,
  );
  const name = distinctTail(pathOf(workspace), others.map(pathOf));
  return machine ? `${machine}:${name}` : name;
}

function distinctTail(folder: string, others: string[]): string {
  const tail = (path: string, count: number): string =>
    path.split(/[/\\]/).filter(Boolean).slice(-count).join("/");
  for (let count = 1; count < folder.split(/[/\\]/).length; count++) {
    const name = tail(folder, count);
    if (name && !others.some((other) => tail(other, count) === name)) return name;
  }
  return folder;
}
