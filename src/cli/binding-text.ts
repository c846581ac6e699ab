import { Binding } from "../config/gestures.js";
import { describeIssues, suggestions } from "../config/issues.js";
import { actionFromWords } from "../protocol/action-words.js";

type Conditions = Pick<Binding, "focus" | "class" | "title" | "label">;

/** A binding from the command line: an action's name, then the words that it takes. */
export function bindingFrom(action: string, words: string[], conditions: Conditions = {}): Binding {
  const parsed = Binding.safeParse(
    { ...actionFromWords(action, words), ...conditions },
    { error: suggestions },
  );
  if (!parsed.success)
    throw new Error(
      describeIssues(parsed.error)
        .map(({ text }) => text)
        .join("\n"),
    );
  return parsed.data;
}

export function describeBinding(binding: Binding): string {
  const words = [
    binding.action,
    "keys" in binding && binding.keys,
    "command" in binding && binding.command.join(" "),
    "agent" in binding && binding.agent,
  ];
  const conditions = [
    binding.class && `in ${binding.class}`,
    binding.title && `when the title has "${binding.title}"`,
    binding.focus && `while a front end${binding.focus === "input" ? "'s input" : ""} has focus`,
  ];
  return [words.filter(Boolean).join(" "), ...conditions].filter(Boolean).join(", ");
}
