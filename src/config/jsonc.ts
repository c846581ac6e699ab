import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import type * as z from "zod";
import { FlickmuxError, toFailure } from "../protocol/errors.js";
import { limits, tooDeep } from "../protocol/limits.js";
import { describeIssues, suggestions } from "./issues.js";

const syntax = { allowTrailingComma: true, allowEmptyContent: true };

const syntaxCauses: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'unexpected text; names and strings go in straight "double quotes"',
  InvalidEscapeCharacter: "a backslash in a string must be doubled",
  InvalidUnicode: "a backslash in a string must be doubled",
  InvalidCharacter: "a string holds a tab or control character; write it as an escape",
  PropertyNameExpected: 'expected a name in "double quotes"',
  ValueExpected: "expected a value",
  ColonExpected: "expected a colon",
  CommaExpected: "expected a comma before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "unexpected text after the end",
  UnexpectedEndOfString: "a string is not closed",
  UnexpectedEndOfComment: "a comment is not closed",
};

/** The text of a file that users write, or null when there is none. */
export function readText(file: string): string | null {
  try {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) return null;
    if (size > limits.configBytes) throw new Error(`it is over ${limits.configBytes} bytes`);
    return legacyHookDecode(readFileSync(file));
  } catch (error) {
    throw new FlickmuxError(
      "invalid_config",
      `${file} cannot be read: ${toFailure(error).message}`,
    );
  }
}

/** For a name that an agent can write to. A pipe there would stop the service, so it counts as none. */
export function readPlainFile(file: string): string | null {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readText(file) : null;
}

/** Parses JSON with comments and checks it. Every problem is reported as `file:line:column: cause`. */
export function parseJsonc<T>(file: string, text: string, schema: z.ZodType<T>): T {
  const fail = (problems: [offset: number, cause: string][]): never => {
    const lines = problems.map(([offset, cause]) => `${file}:${position(text, offset)}: ${cause}`);
    throw new FlickmuxError("invalid_config", lines.slice(0, 10).join("\n"));
  };

  const undecodable = text.indexOf("\uFFFD");
  if (undecodable >= 0) fail([[undecodable, "this is not UTF-8; save the file as UTF-8"]]);

  limitNesting(text, (offset) => fail([[offset, tooDeep]]));

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, syntax);
  if (errors[0]) {
    const code = printParseErrorCode(errors[0].error);
    fail([[errors[0].offset, syntaxCauses[code] ?? code]]);
  }
  const repeated = tree && repeatedKey(tree);
  if (repeated) fail([[repeated.offset, `"${repeated.value}" is given twice; keep one`]]);

  const result = schema.safeParse(tree ? getNodeValue(tree) : {}, { error: suggestions });
  if (result.success) return result.data;
  return fail(describeIssues(result.error).map(({ path, text }) => [offsetOf(tree, path), text]));
}

/** Problems with values in valid text, as `file:line:column: path: cause`. A default has none. */
export function locate(file: string, text: string, problems: [JSONPath, string][]): string[] {
  const tree = parseTree(text, [], syntax);
  return problems.flatMap(([path, cause]) => {
    const node = tree && findNodeAtLocation(tree, path);
    return node ? `${file}:${position(text, node.offset)}: ${path.join(".")}: ${cause}` : [];
  });
}

/** The parser recurses, so depth is checked first, by a pass that `refuse` ends by throwing. */
export function limitNesting(text: string, refuse: (offset: number) => never): void {
  let depth = 0;
  const enter = (offset: number): undefined => {
    if (++depth > limits.nesting) refuse(offset);
  };
  const leave = (): number => depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

/** A missing value is reported at the nearest thing that is there. */
function offsetOf(tree: Node | undefined, path: JSONPath): number {
  if (!tree) return 0;
  return findNodeAtLocation(tree, path)?.offset ?? offsetOf(tree, path.slice(0, -1));
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
