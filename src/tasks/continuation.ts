import { refuse } from "../protocol/errors.js";
import type { Card } from "../protocol/tasks.js";
import type { Cards } from "../store/cards.js";
import { newCard, type TaskOutline } from "./chain.js";

/** A card that is sent in the place of another, and stands where that one does in its chain. */
export function standIn(card: Card, maxTurns: number = card.maxTurns): Card {
  const { parentId, turn, taskId } = card;
  return { ...newCard(card, { maxTurns, taskId }), parentId, turn };
}

/** Each card that stopped a task, followed by the one that is sent in its place. */
export function continuation(task: TaskOutline, moreTurns: number, cards: Cards): Card[] {
  if (task.status === "running" || task.status === "done")
    refuse(`That task is ${task.status}, so there is nothing to continue.`);
  const stopped = task.cards.filter(
    ({ status, continuedAs }) => status === task.status && !continuedAs,
  );
  // A card that is sent again will ask for its own parts again.
  const outermost = stopped
    .filter(({ parentId }) => !stopped.some(({ id }) => id === parentId))
    .flatMap(({ id }) => cards.get(id) ?? []);
  if (outermost.some(({ prompt }) => prompt.trim() === ""))
    refuse("That task has no prompt to send: it is empty or deleted.");
  return outermost.flatMap((card) => {
    const fresh = standIn(card, card.turn - 1 + moreTurns);
    return [{ ...card, continuedAs: fresh.id }, fresh];
  });
}
