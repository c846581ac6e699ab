import { execFile } from "node:child_process";
import { promisify } from "node:util";
import which from "which";
import type { Sandbox } from "../../config/sandbox.js";
import { refuse, toFailure } from "../../protocol/errors.js";
import { shellWord } from "../../protocol/shell-words.js";

export interface Engine {
  name: "podman" | "docker";
  program: string;
  /** Its client's own environment. */
  env: NodeJS.ProcessEnv;
  /** It runs as the user, who is then root in its containers. */
  isRootless: boolean;
}

const answerMs = 30_000;
/** A service that was started at login lacks what the user's shell says of the engine. */
const engineVariable = /^(?:DOCKER|CONTAINERS?)_/;

/** The engine that has the sandbox's image. Throws if there is none. Nothing is ever pulled. */
export async function engineFor(sandbox: Sandbox, given: NodeJS.ProcessEnv): Promise<Engine> {
  const { image = "" } = sandbox;
  const { name, program } = await locate(sandbox);
  const env = {
    ...process.env,
    ...Object.fromEntries(Object.entries(given).filter(([key]) => engineVariable.test(key))),
    DOCKER_CLI_HINTS: "false",
  };
  const ask = async (...words: string[]): Promise<string> => {
    try {
      const options = { env, cwd: "/", timeout: answerMs, killSignal: "SIGKILL" } as const;
      return (await promisify(execFile)(program, words, options)).stdout;
    } catch (error) {
      const { stderr = "", killed } = error as { stderr?: string; killed?: boolean };
      if (/no such image|image not known/i.test(stderr))
        refuse(`${name} has no image ${image}. Build it, or run: ${name} pull ${shellWord(image)}`);
      const cause = killed ? "It does not answer." : stderr.trim() || toFailure(error).message;
      return refuse(
        `${name} cannot start a container of ${image}: ${cause}\nCheck the name, and that \`${name} info\` works`,
      );
    }
  };
  await ask("image", "inspect", "--format={{.Id}}", "--", image);
  const isRootless =
    name === "podman"
      ? process.getuid?.() !== 0
      : (await ask("info", "--format={{json .SecurityOptions}}")).includes("name=rootless");
  return { name, program, env, isRootless };
}

async function locate({ engine }: Sandbox): Promise<Pick<Engine, "name" | "program">> {
  const names = engine ? [engine] : (["podman", "docker"] as const);
  for (const name of names) {
    const program = await which(name, { nothrow: true });
    if (program) return { name, program };
  }
  return refuse(
    `an "image" needs ${names.join(" or ")}, which is not on flickmux's PATH. Install it, or take "image" out to use bubblewrap`,
  );
}
