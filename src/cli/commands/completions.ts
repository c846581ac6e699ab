import { Argument, type Command, Option } from "commander";
import { oneLine } from "../../screen/sequences.js";
import { candidates } from "../candidates.js";
import type { Program } from "../program.js";

/** Each asks `--suggest` for what may come next, and offers files when the answer is empty. */
const scripts: Record<string, string> = {
  bash: `_flickmux() {
  local word current=$2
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
  found=(\${found//:/\\\\:})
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

/**
 * Bash splits `codex@box:app` at both marks, and replaces only what follows a `:`, or begins with an `@`.
 * `kept` is the length of the rest of the last word.
 */
function rejoined(pieces: string[]): { words: string[]; kept: number } {
  const words: string[] = [];
  let kept = 0;
  for (const [at, piece] of pieces.entries()) {
    const isMark = /^[:@]$/.test(piece);
    const goesOn = isMark || /^[:@]$/.test(pieces[at - 1] ?? "");
    const start = goesOn ? (words.pop() ?? "") : "";
    words.push(start + piece);
    if (isMark || !goesOn) kept = start.length + (piece === ":" ? 1 : 0);
  }
  return { words, kept };
}

export function define(command: Command, program: Program): void {
  command
    .addArgument(new Argument("<shell>").choices(Object.keys(scripts)))
    .addOption(new Option("--suggest").hideHelp())
    .allowExcessArguments()
    .action(async (shell: string, { suggest }: { suggest?: boolean }) => {
      if (!suggest) return console.log(scripts[shell]);
      const given = command.args.slice(1);
      const { words, kept } = shell === "bash" ? rejoined(given) : { words: given, kept: 0 };
      const found = await candidates(program, words);
      for (const { word, about } of found) console.log(`${word.slice(kept)}\t${oneLine(about)}`);
      if (found.length === 0) process.exitCode = 1;
    });
}
