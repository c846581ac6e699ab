export const limits = {
  /** One control frame. ZeroMQ drops the connection of a peer that sends more. */
  frameBytes: 8 * 1024 * 1024,
  /** Lists and maps inside each other, in a request, a configuration file or a card. */
  nesting: 64,
  /** Events kept for catch-up; a client further behind gets a snapshot. */
  retainedEvents: 1024,
  /** Terminal output that a viewer may have in flight before it grants more. */
  streamCreditBytes: 256 * 1024,
  terminalCols: 1000,
  terminalRows: 500,
  scrollbackLines: 10_000,
  /** Agents side by side. */
  panes: 3,
  agents: 100,
  remotes: 32,
  /** One message between two machines. */
  linkFrameBytes: 64 * 1024 * 1024,
  /** What one other machine may have waiting for an answer here. */
  visitorRequests: 100,
  promptBytes: 1024 * 1024,
  queuedPrompts: 100,
  /** Tool calls recorded for one turn. */
  steps: 1000,
  /** Of a reply that is taken from a program's output, the end is kept. */
  printedChars: 1024 * 1024,
  printedLines: 20_000,
  /** Of one relay, over all its rounds. */
  hops: 1000,
  handOffChars: 200,
  /** The earlier turns that a model agent is told of, and how much of each prompt and reply after a new start. */
  rounds: 6,
  roundChars: 100_000,
  /** What was attached and stays in its context, and the turns in which a new start looks for that. */
  attachments: 12,
  attachingTurns: 100,
  /** Of one turn of a model agent: its responses that call tools, and what it gets of each result. */
  modelRequests: 100,
  toolResultTokens: 16_000,
  /** Offered to a model. OpenAI refuses more. */
  modelTools: 128,
  /** A typed prompt's hook is kept waiting no longer. The host would answer it after 2.5 s. */
  typedWaitMs: 2000,
  /** Of what an entry in the attention queue asks or said. */
  gistChars: 200,
  /** A permission request with more input than this is answered only in its agent. */
  requestChars: 16 * 1024,
  /** Ignored files that a new worktree is given. */
  copiedFiles: 10_000,
  setUpMinutes: 30,
  /** A file that is opened in the editor, or pinned. */
  editedBytes: 2 * 1024 * 1024,
  /** Of one folder in the file tree. */
  folderEntries: 2000,
  selectedChars: 100_000,
  pins: 12,
  /** All pins together. A hook's context is cut at 10,000 characters or 2,500 tokens, and others share that. */
  pinnedTokens: 1800,
  /** Of a request through the model proxy. */
  modelRequestBytes: 64 * 1024 * 1024,
  previewChars: 1000,
  /** Of one turn's model requests, the latest. */
  shownRequests: 1000,
  /** Model requests whose bodies are stored, over all agents, and how much of each body. */
  keptBodies: 50,
  bodyChars: 1024 * 1024,
  /** The latest tasks that a usage report has a row for. */
  usageTasks: 500,
  /** Of one `usage.list`. */
  usageTurns: 1000,
  /** A larger file is left out of snapshots. */
  snapshotFileBytes: 10 * 1024 * 1024,
  /** With more new files than this, or more bytes in them, a folder has no snapshot. */
  snapshotFiles: 100_000,
  snapshotBytes: 1024 * 1024 * 1024,
  /** How long a turn waits for the snapshot before it, and for the one after. */
  snapshotWaitMs: 10_000,
  /** A turn's snapshots are kept so long, and while it is among so many in its folder. */
  snapshotDays: 14,
  snapshotTurns: 500,
  /** A file with more is reverted only whole, and only if it has not changed since. */
  hunks: 5000,
  patchBytes: 2 * 1024 * 1024,
  /** Of a file that is shown side by side. */
  shownFileBytes: 1024 * 1024,
  undoSteps: 50,
  /** Of the `text` action, which holds the keyboard until it is done. */
  typedChars: 4096,
  runOutputChars: 16 * 1024,
  /** The most that a manifest may ask for, and all that is kept of an MCP server's result. */
  toolOutputChars: 256 * 1024,
  /** In one folder. */
  manifests: 100,
  manifestBytes: 32 * 1024,
  /** Of the files that one repository's tool names, which are read before each run. */
  reviewedBytes: 256 * 1024 * 1024,
  /** A launched program that ends later than this is not reported. */
  launchWatchMs: 3000,
  /** How long a desktop agent's application has to open its window. */
  windowWaitMs: 30_000,
  gestures: 4000,
  samples: 10,
  strokePoints: 100_000,
  /** Strokes that `why` can explain. They are kept in memory only. */
  recentStrokes: 5,
  /** Strokes on stdin, which may never end. A named file has no limit. */
  pipedStrokeBytes: 128 * 1024 * 1024,
  configBytes: 32 * 1024 * 1024,
} as const;

export const tooDeep = `lists and maps are nested more than ${limits.nesting} deep`;

export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  return depth > limits.nesting || Object.values(value).some((one) => isTooDeep(one, depth + 1));
}
