import { limits } from "../../../../protocol/limits.js";

/** Rounded up, so that what is over a limit never looks equal to it. */
export function megabytes(bytes: number): string {
  return `${Math.ceil((bytes / 2 ** 20) * 10) / 10} MB`;
}

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** For a prompt. */
export function isTooLong(text: string): boolean {
  return bytesOf(text) > limits.promptBytes;
}

export function tooLong(text: string): string {
  const [size, most] = [bytesOf(text), limits.promptBytes].map(megabytes);
  return `It is ${size}, and a prompt holds ${most}. Save it as a file, and name that in the prompt.`;
}
