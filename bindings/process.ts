import { addon } from "./load.js";

/**
 * Runs another program in this process's place, with its id, environment and standard streams. It
 * returns only by throwing. Absent on Windows.
 */
export const become = (addon as { become?(program: string, ...args: string[]): never }).become;
