export interface ToolReply {
  text: string;
  isError: boolean;
  /** The middle of `text` is left out. */
  cut?: boolean;
}

/** Something that a model can call. */
export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema of an object. */
  inputSchema: Record<string, unknown>;
  /** It changes nothing, so the user need not be asked. */
  readOnly: boolean;
  /** It checks `args` itself. A failure is a reply too: it rejects only once `signal` is aborted. */
  call(args: unknown, signal: AbortSignal): Promise<ToolReply>;
}
