export type { ActionName } from "../protocol/actions.js";
export type { AttentionEntry, PermissionRequest } from "../protocol/attention.js";
export type {
  ChangedFile,
  Changes,
  ChangesSummary,
  FileDiff,
  Hunk,
  Part,
  ReviewState,
} from "../protocol/changes.js";
export { type ErrorCode, FlickmuxError } from "../protocol/errors.js";
export type { EventPayload, EventTopic, ServiceEvent } from "../protocol/events.js";
export type { CodeSelection, FileForm, FolderEntry, Pin, TextFile } from "../protocol/files.js";
export type { TerminalChunk, TerminalNews } from "../protocol/frames.js";
export type { GestureMessage, Match, Points } from "../protocol/gestures.js";
export { KeyQueue, type KeyStamp } from "../protocol/key-queue.js";
export type { CatalogEntry, StrokeTrial } from "../protocol/library.js";
export { limits } from "../protocol/limits.js";
export type { Focus, Method, RequestOf, ResponseOf } from "../protocol/methods.js";
export { layOut, type Pane } from "../protocol/panes.js";
export { reduce } from "../protocol/reducer.js";
export type { RemoteStatus } from "../protocol/remotes.js";
export type { AgentStatus, InputStatus, State } from "../protocol/state.js";
export type { Card, Task, TaskSummary } from "../protocol/tasks.js";
export type { ModelRequest } from "../protocol/trace.js";
export type { Traits } from "../protocol/traits.js";
export type {
  AskResult,
  SearchHit,
  Session,
  SessionSummary,
  Step,
  Turn,
} from "../protocol/turns.js";
export type { Budget, UsageReport, UsageSum } from "../protocol/usage.js";
export { Client, type ConnectOptions, connect } from "./client.js";
export type { StateListener } from "./follower.js";
export { acrossRestarts, reconnect } from "./restarts.js";
export type { TerminalOptions, TerminalSize, TerminalView } from "./terminal-stream.js";
