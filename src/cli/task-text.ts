import { acrossRestarts, type Card, type Client, type Task } from "../client/index.js";
import { shortName, statusOf } from "../protocol/task-words.js";
import { oneLine } from "../screen/sequences.js";
import { type JsonOption, report } from "./output.js";

const hopOf = ({ turn, from, to, workspace }: Card): string =>
  `${turn}. ${shortName(from, workspace)} → ${shortName(to, workspace)}`;
const outcomeOf = (work: Card | Task): string =>
  work.message ? `${statusOf(work)}: ${work.message}` : statusOf(work);

export function asTree(task: Task): string {
  const branch = (parentId: string | null, indent: string): string[] =>
    task.cards
      .filter((card) => card.parentId === parentId)
      .flatMap((card, index, siblings) => {
        const last = index === siblings.length - 1;
        const line = `${indent}${last ? "└" : "├"} ${hopOf(card)}  ${card.title}  [${outcomeOf(card)}]`;
        return [oneLine(line), ...branch(card.id, `${indent}${last ? " " : "│"} `)];
      });
  const reply = task.reply ? ["", task.reply] : [];
  return [
    oneLine(`${task.taskId}  ${task.title}  [${statusOf(task)}]`),
    ...branch(null, ""),
    ...reply,
  ].join("\n");
}

export function asMarkdown(task: Task): string {
  const hops = task.cards.flatMap((card) => [
    `## ${hopOf(card)} (${outcomeOf(card)})`,
    card.prompt.replace(/^/gm, "> "),
    card.reply ?? "",
  ]);
  return [`# ${task.title} (${statusOf(task)})`, ...hops].filter(Boolean).join("\n\n");
}

interface Started {
  taskId: string;
  id?: string;
}

/**
 * Starts a task, shows its hops on stderr, and prints its result. Ctrl-C cancels what it started.
 * `start` is called again if the service goes away before it has answered.
 */
export async function seeThrough(
  client: Client,
  start: (client: Client) => Promise<Started>,
  options: JsonOption,
): Promise<void> {
  const early: Card[] = [];
  let show = (card: Card): unknown => early.push(card);
  let starting: Promise<Started> | undefined;
  let started: Started | undefined;
  let present = client;
  let isCancelled = false;
  const cancel = (): void => {
    isCancelled = true;
    starting
      ?.then(({ taskId, id }) => present.request("task.cancel", { task: taskId, card: id }))
      .catch(() => {});
  };

  const task = await acrossRestarts(client, async (service) => {
    present = service;
    await service.follow((_, event) => event?.topic === "card.changed" && show(event.payload));
    if (!starting) process.once("SIGINT", cancel);
    if (!started) starting = start(service);
    // The last service may never have heard of it.
    if (isCancelled) cancel();
    started ??= await (starting as Promise<Started>);
    const { taskId, id } = started;
    show = (card) =>
      card.taskId === taskId && console.error(oneLine(`${hopOf(card)}: ${outcomeOf(card)}`));
    early.splice(0).forEach(show);
    // Run by an agent, this is part of a task that cannot end until this command has.
    return service.request("task.wait", { task: taskId, branch: id });
  });
  if (options.json || task.reply) report(options, task, task.reply ?? "");
  if (task.status === "done") {
    if (task.message) console.error(oneLine(outcomeOf(task)));
    return;
  }
  console.error(
    oneLine(`${outcomeOf(task)}. To go on: flickmux tasks continue ${task.taskId.slice(0, 8)}`),
  );
  process.exitCode = 1;
}
