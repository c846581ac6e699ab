import type { Link, LinkTable } from "./internals.js";

/** More than a screen can show. */
const mostLinks = 20_000;
/** What terminals take. */
const longestUri = 4096;
const longestId = 250;

/**
 * The targets of a screen's OSC 8 links. xterm.js's own table grows with each redraw of a
 * full-screen program, since it lets a link go only when its row scrolls away.
 */
export function linkTable(): LinkTable {
  /** The one that was drawn last is at the end. */
  const numbers = new Map<string, number>();
  const links = new Map<number, Link>();
  let last = 0;
  return {
    registerLink(link) {
      if (link.uri.length > longestUri || (link.id ?? "").length > longestId) return 0;
      const key = `${link.id ?? ""};${link.uri}`;
      const number = numbers.get(key) ?? ++last;
      numbers.delete(key);
      numbers.set(key, number);
      links.set(number, link);
      for (const [oldKey, oldest] of numbers) {
        if (numbers.size <= mostLinks) break;
        numbers.delete(oldKey);
        links.delete(oldest);
      }
      return number;
    },
    addLineToLink() {},
    getLinkData: (number) => links.get(number),
  };
}

/** With no link, it ends the one that is open. */
export function linkSequence(link: Link | undefined): string {
  return `\x1b]8;${link?.id ? `id=${link.id}` : ""};${link?.uri ?? ""}\x1b\\`;
}
