import { findNodeAtLocation, type Node, parseTree, stripComments } from "jsonc-parser";

type Path = (string | number)[];

/**
 * Edits JSON with comments in place. jsonc-parser's own `modify` deletes the comments around a
 * property that it removes, and moves a line's comment onto a property that it adds.
 */
export class JsoncDocument {
  #text: string;
  readonly #eol: string;
  readonly #indent: string;

  /** `text` must be valid: an object, or nothing but comments. */
  constructor(text: string) {
    this.#eol = text.includes("\r\n") ? "\r\n" : "\n";
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const empty = stripComments(text).trim() === "";
    this.#text = empty ? [text.trimEnd(), "{}", ""].join(this.#eol).trimStart() : text;
  }

  get text(): string {
    return this.#text;
  }

  set(path: string[], value: unknown): void {
    const node = this.#find(path);
    const parent = this.#find(path.slice(0, -1));
    const key = path.at(-1) ?? "";
    if (node) this.#splice(node.offset, node.length, this.#format(value, path.length));
    else if (parent) this.#insert(parent, path.length, `${JSON.stringify(key)}: `, value);
    else this.set(path.slice(0, -1), { [key]: value });
  }

  append(path: string[], value: unknown): void {
    const array = this.#find(path);
    if (array) this.#insert(array, path.length + 1, "", value);
  }

  rename(path: string[], key: string): void {
    const name = this.#find(path)?.parent?.children?.[0];
    if (name) this.#splice(name.offset, name.length, JSON.stringify(key));
  }

  remove(path: Path): void {
    const property = this.#find(path)?.parent;
    if (!property) return;
    const previous = property.parent?.children?.findLast(({ offset }) => offset < property.offset);
    const commaAfter = this.#commaAfter(property);
    const commaBefore = previous && this.#commaAfter(previous);

    // From the end backwards, so that offsets stay true.
    if (commaAfter !== undefined) this.#splice(commaAfter, 1, "");
    const end = property.offset + property.length;
    const margin = /\r?\n[ \t]*$/.exec(this.#text.slice(0, property.offset))?.[0] ?? "";
    const ownsLine = /^[ \t]*\r?\n/.test(this.#text.slice(end));
    const start = property.offset - (ownsLine ? margin.length : 0);
    this.#splice(start, end - start, "");
    if (commaAfter === undefined && commaBefore !== undefined) this.#splice(commaBefore, 1, "");
  }

  #find(path: Path): Node | undefined {
    const tree = parseTree(this.#text, [], { allowTrailingComma: true });
    return tree && findNodeAtLocation(tree, path);
  }

  /** Adds a last item to an object or array, on a line of its own. */
  #insert(container: Node, depth: number, label: string, value: unknown): void {
    const last = container.children?.at(-1);
    const close = container.offset + container.length - 1;
    const start = this.#text.slice(0, close).trimEnd().length;
    const item = label + this.#format(value, depth);
    this.#splice(start, close - start, this.#newLine(depth) + item + this.#newLine(depth - 1));
    if (last && this.#commaAfter(last) === undefined)
      this.#splice(last.offset + last.length, 0, ",");
  }

  #commaAfter(node: Node): number | undefined {
    const end = node.offset + node.length;
    const comma = /(?:\s|\/\/.*(?=[\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/y;
    comma.lastIndex = end;
    return comma.test(this.#text) ? comma.lastIndex - 1 : undefined;
  }

  #format(value: unknown, depth: number): string {
    return JSON.stringify(value, null, this.#indent).replaceAll("\n", this.#newLine(depth));
  }

  #newLine(depth: number): string {
    return this.#eol + this.#indent.repeat(depth);
  }

  #splice(offset: number, length: number, text: string): void {
    this.#text = this.#text.slice(0, offset) + text + this.#text.slice(offset + length);
  }
}
