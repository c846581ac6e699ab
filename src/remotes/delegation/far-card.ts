import { hash } from "node:crypto";
import { splitAgent } from "../../protocol/addresses.js";
import type { Card } from "../../protocol/tasks.js";

/** A card as the machine that it goes to knows it. */
export interface FarCard {
  machine: string;
  folder: string;
  agent: string;
  /** Of its task, its card and its turn there. */
  id: string;
}

/**
 * Null for a card to one of this machine's agents. The id follows from the card's, so a second
 * sending starts nothing. It differs from it because that machine's events are published here too.
 */
export function farCardOf({ id, to }: Pick<Card, "id" | "to">): FarCard | null {
  const address = splitAgent(to);
  return address && { ...address, id: hash("sha256", `far ${id}`).slice(0, 32) };
}

/** Those of a task's cards that went to another machine, or may have. */
export function farHopsOf<Hop extends Pick<Card, "id" | "to" | "message">>(
  cards: Hop[],
): { card: Hop; far: FarCard }[] {
  return cards.flatMap((card) => {
    const far = !card.message?.startsWith("not sent") && farCardOf(card);
    return far ? { card, far } : [];
  });
}
