/** Stable error codes and what each means. Programs branch on the code; the message is for people. */
export const errorCodes = {
  bad_request: "The frame is not a MessagePack request.",
  unknown_method: "No method has that name.",
  invalid_payload: "The payload does not fit the method's schema.",
  unknown_workspace: "The workspace is not a folder.",
  unknown_agent: "No agent has that id.",
  unknown_stream: "This connection has no open stream with that id.",
  agent_not_running: "The agent has no process to receive input.",
  invalid_stroke: "The stroke cannot be recognised: it is malformed or past a limit.",
  invalid_config: "A configuration file is broken.",
  not_found: "No session, task or tool has that id or name.",
  storage: "The database cannot be read or written.",
  refused: "The action does not apply in the present state.",
  needs_approval: "The user has not approved the workspace's set-up command or tool as it is now.",
  unsaved_work: "Closing would discard uncommitted or unmerged work.",
  conflict: "A merge, a revert or a save would conflict, so nothing was changed.",
  no_snapshot: "The turn has no snapshot, and the message says why.",
  timeout: "What a command waited for did not happen in time.",
  input_unavailable: "The input process is restarting.",
  already_running: "Another service owns this state folder.",
  not_running: "No service is running, or it went away before answering.",
  unreachable:
    "Another machine is out of reach. The message says whether the request may have arrived.",
  internal: "A fault in flickmux.",
} as const;

export type ErrorCode = keyof typeof errorCodes;

export class FlickmuxError extends Error {
  override readonly name = "FlickmuxError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export interface Failure {
  code: ErrorCode;
  message: string;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof FlickmuxError) return { code: error.code, message: error.message };
  return { code: "internal", message: error instanceof Error ? error.message : String(error) };
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && "code" in error && error.code === code;
}

/** For `catch`: a file that is not there is no failure. */
export function unlessMissing(error: unknown): undefined {
  if (hasCode(error, "ENOENT")) return undefined;
  throw error;
}

export function refuse(message: string): never {
  throw new FlickmuxError("refused", message);
}

/** For a caller that learns of a lost service in another way, such as its client's `closed`. */
export function ignoreLostService(error: unknown): void {
  if (!hasCode(error, "not_running")) throw error;
}
