import { addon } from "./load.js";

interface ProcessCalls {
  /**
   * Runs another program in this process's place, with its id, environment and standard streams. It
   * returns only by throwing. Absent on Windows.
   */
  become?(program: string, ...args: string[]): never;
  /** Has `malloc` give large blocks back as they are freed. Only glibc needs it. */
  keepHeapSmall?(): void;
  /** Has it give back the free pages between small ones. */
  trimHeap?(): void;
}

export const { become, keepHeapSmall, trimHeap } = addon as ProcessCalls;
