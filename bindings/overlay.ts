import { addon } from "./load.js";

/** In the order of the native `Tone`. */
const TONES = ["pending", "done", "failed"] as const;
export type HintTone = (typeof TONES)[number];

/** More than the widest hint can show, so the cut that the user sees is always the drawn one. */
const MAX_HINT_LENGTH = 400;

/** What has become of the last hint, if it is a sheet. */
export interface SheetState {
  /** It does not fit on the monitor, or there is no font. */
  refused: boolean;
  /** How long it has been on the screen, or 0 if it is not. */
  shownMs: number;
}

/**
 * Draws on its own thread and connection, so every call returns at once. A trail, or a hint with no
 * `hideAfterMs`, goes away by itself 3 s after the last call (a sheet 60 s), unless a mouse button
 * is still down.
 */
export interface Overlay {
  /** Points are x, y, ms triples in screen pixels. `first` starts a new trail. */
  extendTrail(points: Float64Array, first: boolean): void;
  clearTrail(): void;
  /** Replaces the hint. It appears on the pointer's monitor, clear of the pointer. */
  showHint(text: string, tone: HintTone, hideAfterMs?: number): void;
  /** Replaces the hint with all of `text`, whose first line is a heading, or else with `otherwise`. */
  showSheet(text: string, otherwise: string): void;
  sheetState(): SheetState;
  hideHint(): void;
  close(): void;
}

interface NativeOverlay extends Omit<Overlay, "showHint" | "showSheet"> {
  showHint(codePoints: Uint32Array, tone: number, hideAfterMs?: number, sheet?: Uint32Array): void;
}

const native = addon as { Overlay: new (display: string) => NativeOverlay };

/** Throws if the display cannot be drawn on. If it goes away later, calls do nothing. */
export function openOverlay(display: string): Overlay {
  const overlay = new native.Overlay(display);
  function close(): void {
    process.off("exit", close);
    overlay.close();
  }
  // process.exit() would otherwise destroy static objects under the running thread.
  process.on("exit", close);
  return {
    extendTrail: overlay.extendTrail.bind(overlay),
    clearTrail: overlay.clearTrail.bind(overlay),
    showHint: (text, tone, hideAfterMs) =>
      overlay.showHint(toOneLine(text), TONES.indexOf(tone), hideAfterMs),
    showSheet: (text, otherwise) =>
      overlay.showHint(toOneLine(otherwise), TONES.indexOf("pending"), undefined, codePoints(text)),
    sheetState: () => overlay.sheetState(),
    hideHint: overlay.hideHint.bind(overlay),
    close,
  };
}

function toOneLine(text: string): Uint32Array {
  const line = text
    .slice(0, MAX_HINT_LENGTH)
    .normalize()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return codePoints(line);
}

function codePoints(text: string): Uint32Array {
  return Uint32Array.from(text, (character) => character.codePointAt(0) ?? 0);
}
