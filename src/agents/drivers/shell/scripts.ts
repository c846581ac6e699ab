// What each shell is given to run at its start. It marks where a command begins (OSC 133;C) and,
// before each prompt, how it ended (133;D). The first prompt has no status. No prompt is changed.

/** `%{` stands for the shells' `${`, which a template would take for its own. */
const script = (parts: TemplateStringsArray): string => String.raw(parts).replaceAll("%{", "${");

/** In PROMPT_COMMAND, for a bash that reads no rc file. */
export const bashAtFirstPrompt = '. "$FLICKMUX_SHELL_SCRIPT"';

export const bash: string = script`
if [[ -r %{FLICKMUX_SHELL_RC-} ]]; then . "$FLICKMUX_SHELL_RC"; fi

__flickmux_end() {
  local status=%{1-$?}
  builtin printf '\e]133;D;%s;flickmux=%s\a' "%{__flickmux_ran:+$status}" $$ >&2
  __flickmux_ran=1
  __flickmux_arm
  return "$status"
}
__flickmux_arm() {
  local began='\e]133;C;flickmux='$$'\a'
  [[ %{PS0-} == *"$began"* ]] || PS0=%{PS0-}$began
}
# It goes first, so that what the user's own hooks print is no part of a reply.
__flickmux_hook() {
  [[ %{PROMPT_COMMAND-} == *__flickmux_end* ]] && return 1
  PROMPT_COMMAND=__flickmux_end$'\n'%{PROMPT_COMMAND-}
  export -n PROMPT_COMMAND
}
# Reading an rc file again may replace the first element, and leaves the others. A hook may set PS0.
__flickmux_mend() {
  local status=$?
  if __flickmux_hook; then __flickmux_end "$status"; else __flickmux_arm; fi
}

PROMPT_COMMAND=%{PROMPT_COMMAND-}
PROMPT_COMMAND=%{PROMPT_COMMAND/'. "$FLICKMUX_SHELL_SCRIPT"'/:}
__flickmux_hook
if (( BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501 )); then PROMPT_COMMAND+=(__flickmux_mend); fi
if [[ %{FLICKMUX_SHELL_SCRIPT-} ]]; then __flickmux_end 0; fi
unset FLICKMUX_SHELL_RC FLICKMUX_SHELL_SCRIPT
`;

/** The .zshenv of a ZDOTDIR of its own, which it gives back at once. */
export const zsh: string = script`
if (( %{+FLICKMUX_SHELL_ZDOTDIR} )); then ZDOTDIR=$FLICKMUX_SHELL_ZDOTDIR; else unset ZDOTDIR; fi
if (( %{+FLICKMUX_SHELL_NO_RCS} )); then unsetopt rcs; fi
unset FLICKMUX_SHELL_ZDOTDIR FLICKMUX_SHELL_NO_RCS

__flickmux_begin() {
  builtin printf '\e]133;C;flickmux=%s\a' $$ >>$TTY
  __flickmux_hook
}
__flickmux_hook() {
  emulate -L zsh
  typeset -ga precmd_functions preexec_functions
  (( $precmd_functions[(I)__flickmux_prompt] )) || precmd_functions+=(__flickmux_prompt)
}
__flickmux_end() {
  local code=%{1-$?}
  builtin printf '\e]133;D;%s;flickmux=%s\a' "%{__flickmux_ran:+$code}" $$ >>$TTY
  return $code
}
__flickmux_prompt() {
  local code=$?
  emulate -L zsh
  # A function named precmd runs before all hooks, and what it prints is no part of a reply.
  if [[ $functions[precmd] != *__flickmux_end* ]]; then
    __flickmux_end $code
    if (( $+functions[precmd] )); then functions[precmd]=$'__flickmux_end\n'$functions[precmd]; fi
  fi
  typeset -g __flickmux_ran=1
  preexec_functions=(%{preexec_functions:#__flickmux_begin} __flickmux_begin)
}
__flickmux_hook
# An rc file may replace the hooks. What is scheduled runs after them, before the first prompt.
sched +0 '(( %{+__flickmux_ran} )) || { __flickmux_hook; __flickmux_prompt }'

if [[ -o rcs && -r %{ZDOTDIR-$HOME}/.zshenv ]]; then source "%{ZDOTDIR-$HOME}/.zshenv"; fi
`;

export const fish: string = script`
function __flickmux_begin --on-event fish_preexec
  printf '\e]133;C;flickmux=%s\a' $fish_pid
end
function __flickmux_end --on-event fish_postexec
  printf '\e]133;D;%s;flickmux=%s\a' $status $fish_pid
end
function __flickmux_rejected --on-event fish_posterror
  printf '\e]133;D;-;flickmux=%s\a' $fish_pid
end
function __flickmux_ready --on-event fish_prompt
  printf '\e]133;D;;flickmux=%s\a' $fish_pid
  functions --erase __flickmux_ready
end
`;
