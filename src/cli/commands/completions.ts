import { Argument, type Command, Option } from "commander";
import { oneLine } from "../../screen/sequences.js";
import { candidates } from "../candidates.js";
import type { Program } from "../program.js";

/** Each asks `--suggest` for what may come next, and offers files when the answer is empty. */
const scripts: Record<string, string> = {
  bash: `_flickmux() {
  local word current=\${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done < <(flickmux completions bash --suggest -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _flickmux flickmux`,

  zsh: `#compdef flickmux
_flickmux() {
  local -a found
  found=(\${(f)"$(flickmux completions zsh --suggest -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=(\${found/$'\\t'/:})
  _describe flickmux found || _files
}
if [[ $funcstack[1] == _flickmux ]]; then _flickmux; else compdef _flickmux flickmux; fi`,

  fish: `function __flickmux_suggest
  set --local words (commandline --tokenize --cut-at-cursor --current-process)
  set --local current (commandline --cut-at-cursor --current-token)
  flickmux completions fish --suggest -- $words[2..] "$current" 2>/dev/null
  or __fish_complete_path "$current"
end
complete --command flickmux --no-files --arguments '(__flickmux_suggest)'`,
};

export function define(command: Command, program: Program): void {
  command
    .addArgument(new Argument("<shell>").choices(Object.keys(scripts)))
    .addOption(new Option("--suggest").hideHelp())
    .allowExcessArguments()
    .action(async (shell: string, { suggest }: { suggest?: boolean }) => {
      if (!suggest) return console.log(scripts[shell]);
      const found = await candidates(program, command.args.slice(1));
      for (const { word, about } of found) console.log(`${word}\t${oneLine(about)}`);
      if (found.length === 0) process.exitCode = 1;
    });
}
