import { spawn } from "node:child_process";
import { expect, test } from "vitest";
import { isRunning, statFields, untilEnded } from "../../src/platform/processes.js";
import { endWithTest } from "../support/offspring.js";

test("a process runs until its last thread has ended", async () => {
  const script = `import ctypes, os, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0))).start()
ctypes.CDLL(None).pthread_exit(None)`;
  const { pid, stdin } = spawn("/usr/bin/python3", ["-c", script]);
  endWithTest(pid);
  await expect.poll(() => statFields(pid)[0]).toBe("Z");
  expect(isRunning(pid)).toBe(true);
  stdin.end();
  expect(await untilEnded(pid, 10_000)).toBe(true);
});
