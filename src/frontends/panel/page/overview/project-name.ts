/** A folder's name, with as many of its parents as tell it from the others. */
export function projectName(folder: string, folders: string[]): string {
  const tail = (path: string, count: number): string =>
    path.split(/[/\\]/).filter(Boolean).slice(-count).join("/");
  const others = folders.filter((other) => other !== folder);
  for (let count = 1; count < folder.split(/[/\\]/).length; count++) {
    const name = tail(folder, count);
    if (name && !others.some((other) => tail(other, count) === name)) return name;
  }
  return folder;
}
