/** The fields of an action that is typed as words, as in `run make test`. The caller validates them. */
export function actionFromWords(action: string, words: string[]): { action: string } {
  const [agent, ...template] = words;
  if (action === "tool") return { action, ...toolFields(words) };
  const promptIfAny = agent ? { prompt: words.join(" ") } : {};
  const fields = new Map<string, object>([
    ["keys", { keys: words.join(" ") }],
    ["run", { command: words }],
    ["launch", { command: words }],
    ["text", { text: words.join(" ") }],
    ["prompt", { prompt: words.join(" ") }],
    ["selection.explain", promptIfAny],
    ["selection.change", promptIfAny],
    ["window", { window: words.join(" ") }],
    ["agent.switch", { agent }],
    ["agent.new", { ...(agent && { agent }), ...(template[0] && { prompt: template.join(" ") }) }],
    ["agent.close", agent ? { agent: words.join(" ") } : {}],
    ["agent.dock", agent ? { agent: words.join(" ") } : {}],
    ["agent.undock", agent ? { agent: words.join(" ") } : {}],
    ["revert", agent ? { agent: words.join(" ") } : {}],
    ["agent.rename", { name: words.join(" ") }],
    ["reply.delegate", { agent, ...(template.length > 0 && { prompt: template.join(" ") }) }],
  ]).get(action);
  if (!fields && words.length > 0) throw new Error(`${action} takes no arguments.`);
  return { action, ...fields };
}

function toolFields([tool, ...words]: string[]): object {
  return { tool, ...(words.length > 0 && { arguments: argumentsFromWords(words) }) };
}

/** Arguments that are typed as `name=value`. */
export function argumentsFromWords(words: string[]): Record<string, string> {
  return Object.fromEntries(
    words.map((word) => {
      const [name, value] = word.split(/=(.*)/s);
      if (name && value !== undefined) return [name, value];
      throw new Error(`Write each argument as name=value, and not as "${word}".`);
    }),
  );
}
