// What looks like a login in agents.json, which a backup must not hold.
import { AgentsFile } from "../config/agents.js";
import { parseJsonc, readText } from "../config/jsonc.js";
import { JsoncDocument } from "../config/jsonc-document.js";

type Path = (string | number)[];

const secretName = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|AUTH|COOKIE/i;
/** An MCP server's value that only names a variable. */
const reference = /^(\w+ )?\$\{(env:)?\w+(:-)?\}$/;

/** Stricter than `secretName`, or `--max-tokens` and `--key-file` would be taken for logins. */
const label = "(?:key|token|secret|password|authorization|bearer|cookie)";
const loginFlag = new RegExp(`^--?[\\w-]*${label}$`, "i");
/** Each matches a login within a text. */
const inText = [
  // A URL's password, or its user if that is all there is.
  /(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)|(?<=https?:\/\/)[^\s/:@]+(?=@)/g,
  // As in `?api_key=…`, `--token=…`, `Authorization: Bearer …` and `{"apiKey":"…"}`.
  new RegExp(`(?<=${label}"?(?:=|: ?)"?(?:Bearer |Basic )?)(?!Bearer |Basic |//)[^\\s&"']+`, "gi"),
  // A long code that is a whole word, or a part of a URL.
  /(?<=^|https?:\/\/\S*[/=])(?=[\w-]*(?:[A-Za-z\d]{20}|[\da-f]{4}-[\da-f]{12}))(?=[\w-]*\d)\w[\w-]+=*(?=$|[/?&])/g,
];

/** The file's text without them, and their names. */
export function withoutLogins(file: string): { text: string | null; leftOut: string[] } {
  const text = readText(file);
  if (text === null) return { text, leftOut: [] };
  const document = new JsoncDocument(text);
  const { agents = [], mcpServers } = parseJsonc(file, text, AgentsFile);
  const leftOut: string[] = [];
  const remove = (owner: string, path: Path): void => {
    document.remove(path);
    leftOut.push(`${path.at(-1)} of ${owner}`);
  };
  for (const [index, { id, env = {} }] of agents.entries())
    for (const name of Object.keys(env))
      if (secretName.test(name)) remove(id, ["agents", index, "env", name]);

  for (const [id, { env, headers, args, url = "" }] of Object.entries(mcpServers)) {
    let count = 0;
    /** A variable takes the login's place, so a restored server says what it lacks. */
    const replace = (path: Path, value: string, patterns = inText): void => {
      const masked = patterns.reduce(
        (rest, pattern) =>
          rest.replace(pattern, (login) => {
            if (/\$\{/.test(login)) return login;
            const variable = `MCP_${id.toUpperCase().replace(/\W/g, "_")}_LOGIN_${++count}`;
            leftOut.push(`a part of ${path.join(".")} of ${id} (now ${variable})`);
            return `\${${variable}}`;
          }),
        value,
      );
      if (masked !== value) document.set(["mcpServers", id, ...path], masked);
    };
    for (const [field, values] of Object.entries({ env, headers }))
      for (const [name, value] of Object.entries(values)) {
        if (reference.test(value)) continue;
        if (secretName.test(name)) remove(id, ["mcpServers", id, field, name]);
        else replace([field, name], value);
      }
    for (const [at, word] of args.entries())
      replace(["args", at], word, loginFlag.test(args[at - 1] ?? "") ? [/^(?!--).+/s] : inText);
    replace(["url"], url);
  }
  return { text: document.text, leftOut };
}
