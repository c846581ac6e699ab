import * as z from "zod";
import { runProcess } from "../../../tools/process.js";
import { builtIn, type Offer } from "./offer.js";

const usualSeconds = 120;
const maxOutputChars = 16_000;

const Arguments = z.object({
  command: z.string().min(1),
  timeout_seconds: z.coerce.number().positive().max(3600).optional(),
});

export function runTool(cwd: string, env: NodeJS.ProcessEnv): Offer {
  // Not the user's shell, which may be one whose language models do not write.
  const shell =
    process.platform === "win32"
      ? ["powershell", "-NoProfile", "-NonInteractive", "-Command"]
      : ["/bin/sh", "-c"];
  const description = `Run a command with ${shell[0]}, without input.`;
  return builtIn("run", description, Arguments, async (args) => ({
    question: args,
    async carryOut(signal) {
      const seconds = args.timeout_seconds ?? usualSeconds;
      const argv = [...shell, args.command];
      const job = { argv, cwd, env, timeoutMs: seconds * 1000, maxOutputChars, signal };
      const { exitCode, stdout, stderr, timedOut, signal: endedBy } = await runProcess(job);
      const ending = endedBy ? `Ended by ${endedBy}.` : `Exit code ${exitCode}.`;
      const verdict = timedOut ? `Stopped after ${seconds} s.` : exitCode !== 0 && ending;
      const text = [verdict, stdout, stderr && `stderr:\n${stderr}`].filter(Boolean).join("\n");
      return { text, isError: Boolean(verdict) };
    },
  }));
}
