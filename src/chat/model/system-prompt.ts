/** It is short, as small models have small windows, and the same each time, so that it stays cached. */
export function systemPrompt(hasTools: boolean, instructions: string | null): string {
  const role = hasTools
    ? `You are a coding assistant in ${process.cwd()} (${process.platform}). Read a file before you edit it.`
    : "You are a coding assistant.";
  return [`${role} [cut: …] marks what was left out.`, instructions].filter(Boolean).join("\n\n");
}
