import { Binding } from "../config/gestures.js";
import { describeIssues, suggestions } from "../config/issues.js";

type Conditions = Pick<Binding, "focus" | "class" | "title" | "label">;

/** A binding from the command line: an action's name, then the words that it takes. */
export function bindingFrom(action: string, words: string[], conditions: Conditions = {}): Binding {
  const fields: Record<string, object> = {
    keys: { keys: words.join(" ") },
    run: { command: words },
    "reply.delegate": { agent: words[0], ...(words[1] && { prompt: words.slice(1).join(" ") }) },
    "agent.switch": { agent: words[0] },
  };
  const parsed = Binding.safeParse(
    { action, ...fields[action], ...conditions },
    { error: suggestions },
  );
  if (!parsed.success)
    throw new Error(
      describeIssues(parsed.error)
        .map(({ text }) => text)
        .join("\n"),
    );
  if (words.length > 0 && !fields[action]) throw new Error(`${action} takes no arguments.`);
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
