// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are the subject

/** Arrows and other named keys, and the control keys that edit a line or go to the kernel. */
const complete = /\x1b\[[0-?]*[@-~]|\x1bO.|[\x01\x02\x04-\x06\x08\t\x0b\x0c\x15\x17\x1a\x1c\x7f]/g;

export interface LineEditorState {
  /**
   * It may read the next key as a command: after Esc, Ctrl-X or Ctrl-V, or in vi's command mode.
   * It would then run what is left of a prompt.
   */
  isUnsure: boolean;
  /** Its line before the first key at this prompt. */
  bareLine: string | null;
}

export const freshEditor: LineEditorState = { isUnsure: false, bareLine: null };

/** `line` is what its prompt showed before these keys, or null if it was not at one. */
export function afterKeys(
  before: LineEditorState,
  typed: string,
  line: string | null,
): LineEditorState {
  const lines = typed.split(/[\r\n\x03]/);
  const { isUnsure, bareLine } =
    lines.length > 1 ? freshEditor : { ...before, bareLine: before.bareLine ?? line };
  const rest = (lines.at(-1) ?? "").replace(complete, "");
  return { isUnsure: isUnsure || /[\x00-\x1f]/.test(rest), bareLine };
}
