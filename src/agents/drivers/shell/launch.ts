import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { AgentDefinition } from "../../../config/agents.js";
import type { Launch, LaunchContext } from "../../kinds/adapter.js";
import { takeOption } from "../../kinds/options.js";
import type { Launcher } from "../terminal/run-spec.js";
import * as scripts from "./scripts.js";

interface Shell {
  /** Options that take a value, and those that take none. Any other word may make it run a script. */
  valued: string[];
  flags: RegExp;
  launch(context: LaunchContext): Launch;
}

const shells: Record<string, Shell> = {
  bash: {
    valued: ["--rcfile", "--init-file"],
    flags: /^(?:-[il]+|--(?:login|norc|noprofile|noediting))$/,
    launch({ args, folder, env, privateFile }): Launch {
      const script = join(folderWith(dirname(privateFile), "bashrc", scripts.bash), "bashrc");
      const { values, rest } = takeOption(args, this.valued);
      if (rest.some((flag) => /^-i*l|^--login|^--norc/.test(flag))) {
        const PROMPT_COMMAND = `${scripts.bashAtFirstPrompt}\n${env.PROMPT_COMMAND ?? ""}`.trim();
        return { args, env: { PROMPT_COMMAND, FLICKMUX_SHELL_SCRIPT: script } };
      }
      const own = resolve(folder, values.at(-1) ?? join(env.HOME ?? homedir(), ".bashrc"));
      return { args: ["--rcfile", script, ...rest], env: { FLICKMUX_SHELL_RC: own } };
    },
  },
  zsh: {
    valued: [],
    flags: /^(?:-[ildf]+|--(?:login|interactive|no-?rcs|no-?globalrcs))$/,
    launch({ args, env, privateFile }) {
      // With it, zsh would not read ours either.
      const withRcs = args.map((flag) =>
        flag.replace(/^--no-?rcs$/, "-f").replace(/^(-\w*)f/, "$1i"),
      );
      return {
        args: withRcs,
        env: {
          ZDOTDIR: folderWith(dirname(privateFile), ".zshenv", scripts.zsh),
          ...(env.ZDOTDIR !== undefined && { FLICKMUX_SHELL_ZDOTDIR: env.ZDOTDIR }),
          ...(`${withRcs}` !== `${args}` && { FLICKMUX_SHELL_NO_RCS: "1" }),
        },
      };
    },
  },
  fish: {
    valued: ["-C", "--init-command"],
    flags: /^(?:-[ilNP]+|--(?:login|interactive|no-config|private))$/,
    launch: ({ args }) => ({ args: [...args, "--init-command", scripts.fish] }),
  },
};

/** How to start an interactive bash, zsh or fish so that it marks its commands. Null for all else. */
export function shellLauncher(definition: AgentDefinition): Launcher | null {
  const { command, args, shellIntegration } = definition;
  const name = basename(command);
  const shell = Object.hasOwn(shells, name) ? shells[name] : undefined;
  // There a shell's own process id is not the one that the system knows it by.
  if (!shell || !shellIntegration || process.platform === "win32") return null;
  const isInteractive = takeOption(args, shell.valued).rest.every((word) => shell.flags.test(word));
  return isInteractive ? shell : null;
}

/** Named by what it holds, so that it never changes under a shell that is reading it. */
function folderWith(parent: string, name: string, text: string): string {
  const folder = join(
    parent,
    `shell-${createHash("sha256").update(text).digest("hex").slice(0, 8)}`,
  );
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(join(folder, name))) writeFileSync(join(folder, name), text);
  return folder;
}
