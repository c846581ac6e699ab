// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject

export interface Mark {
  /** `rejected`: fish has found an error in the line, and has kept it to be put right. */
  stage: "ready" | "began" | "ended" | "rejected";
  exitCode: number;
  /** Where it stands in the output. */
  start: number;
  end: number;
}

const mark = /\x1b\]133;(?:C|D;(\d*|-));flickmux=(\d+)\x07/g;

const stages: Record<string, Mark["stage"]> = { "": "ready", "-": "rejected" };

/** The process id that a shell gives for itself at its first prompt. In a sandbox, ours is another. */
export function ownerIn(output: string): number | undefined {
  const ready = [...output.matchAll(mark)].find(([, status]) => status === "");
  return ready && Number(ready[2]);
}

/** Those of the shell with this process id. A shell inside it, or a log that it prints, has others. */
export function marksIn(output: string, pid: number | null): Mark[] {
  if (!output.includes("\x1b]133;")) return [];
  return [...output.matchAll(mark)]
    .filter(([, , owner]) => Number(owner) === pid)
    .map(({ 0: whole, 1: status, index }) => ({
      stage: status === undefined ? "began" : (stages[status] ?? "ended"),
      exitCode: Number(status),
      start: index,
      end: index + whole.length,
    }));
}
