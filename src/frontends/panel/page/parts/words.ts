export function folderName(folder: string): string {
  return folder.split(/[/\\]/).findLast(Boolean) ?? folder;
}

/** One of the service's phrases, to stand on its own. */
export function sentence(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1).replace(/\.$/, "")}.`;
}
