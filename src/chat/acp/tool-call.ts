// How a tool call is shown: as a step, and in a permission request.
import type * as acp from "@agentclientprotocol/sdk/unstable";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";

export type Call = acp.ToolCallUpdate;

/** Comparing two long texts with little in common can take minutes. */
const diffMs = 1000;

/** An update has only what has changed. */
export function updated(call: Call | undefined, update: Call): Call {
  const given = Object.entries(update).filter(([, value]) => value != null);
  return { ...call, ...Object.fromEntries(given), toolCallId: update.toolCallId };
}

export function titleOf({ title, kind, name }: Call): string {
  const [line = ""] = (title?.trim() || name || "tool").split("\n", 1);
  const isTold = !kind || kind === "other" || line.toLowerCase().startsWith(kind);
  return isTold ? line : `${kind}: ${line}`;
}

export function textOf(block: acp.ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  if (block.type !== "resource") return `[${block.type}]`;
  return "text" in block.resource ? block.resource.text : block.resource.uri;
}

export function outputOf({ content }: Call): string {
  return (content ?? [])
    .flatMap((part) => (part.type === "content" ? textOf(part.content) : []))
    .join("\n");
}

/** All that the agent has told of what the call would do, with nothing twice. */
export function inputOf(call: Call): Record<string, unknown> {
  const { rawInput, title, content, locations } = call;
  const changes = (content ?? []).filter((part) => part.type === "diff");
  const isFields = typeof rawInput === "object" && !Array.isArray(rawInput);
  const inDiff = new Set<unknown>(changes.flatMap(({ oldText, newText }) => [oldText, newText]));
  const fields = Object.entries(isFields ? { ...rawInput } : { input: rawInput }).filter(
    ([, value]) => value !== undefined && !inDiff.has(value),
  );
  const isNew = (text: string): boolean =>
    text !== "" && fields.every(([, value]) => value !== text);
  const paths = (locations ?? []).map(({ path }) => path).filter(isNew);
  const details = outputOf(call);
  return {
    ...(title && isNew(title) && { title }),
    ...(paths.length > 0 && { locations: paths.join("\n") }),
    ...(isNew(details) && { details }),
    ...Object.fromEntries(fields),
    ...(changes.length > 0 && { diff: changes.map(patchOf).join("\n") }),
  };
}

function patchOf({ path, oldText, newText }: acp.Diff): string {
  const from = oldText == null ? "/dev/null" : path;
  const options = { context: 3, timeout: diffMs, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    from,
    path,
    oldText ?? "",
    newText,
    undefined,
    undefined,
    options,
  );
  return patch?.trimEnd() ?? `--- ${from}\n+++ ${path}\n${newText.replace(/^/gm, "+")}`;
}
