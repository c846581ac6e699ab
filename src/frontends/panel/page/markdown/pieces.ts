// A reply as elements and text. All text is cut from the source, and a character is left out only
// where this file names it as markup. So nothing is decoded, and no HTML is ever made.
import type { SyntaxNode } from "@lezer/common";
import { dialect } from "./dialect.js";

export type Piece = string | { tag: string; attributes?: Attributes; children: Piece[] };
type Attributes = Record<string, string>;

/** The parser takes quadratic time on some texts, and an agent can print any. */
const longestParsed = 30_000;
/** The slowest of them: a list in a list many times over, and a word of thousands of marks. */
const slowToParse = /(?:[-+*>] +){64}|(?<![!-~])[!-~]{2000}/;
/** Deeper quotes and lists have no room left, and would overflow the stack in the end. */
const deepest = 24;

const element = (tag: string, children: Piece[], attributes?: Attributes): Piece => ({
  tag,
  attributes,
  children,
});
const faint = (children: Piece[]): Piece => element("span", children, { class: "faint" });

export function piecesOf(source: string): Piece[] {
  if (source.length > longestParsed || slowToParse.test(source)) return [element("pre", [source])];
  return new Reading(source).blocks(dialect.parse(withoutBarsInCode(source)).topNode);
}

/** For the parser alone, which would end a table's cell in the middle of `string | null`. */
function withoutBarsInCode(source: string): string {
  return source.replace(/(?<!`)(`+)[^`\s][^`\n]*\1/g, (code) => code.replaceAll("|", "¦"));
}

class Reading {
  #depth = 0;
  #isInLink = false;

  constructor(private readonly source: string) {}

  /** What a node holds from `from` on, without the white space between its blocks. */
  blocks(node: SyntaxNode, from: number = node.from): Piece[] {
    return this.#within(node, from).filter((piece) => typeof piece !== "string" || piece.trim());
  }

  #within(node: SyntaxNode, from = node.from, to = node.to): Piece[] {
    const pieces: Piece[] = [];
    let at = from;
    this.#depth++;
    for (const child of this.#depth > deepest ? [] : childrenOf(node)) {
      if (child.from < at || child.to > to) continue;
      pieces.push(this.source.slice(at, child.from), ...this.#read(child));
      at = child.to;
    }
    this.#depth--;
    return [...pieces, this.source.slice(at, to)].filter(Boolean);
  }

  #text({ from, to }: SyntaxNode): string {
    return this.source.slice(from, to);
  }

  #betweenMarks(node: SyntaxNode): Piece[] {
    return this.#within(node, node.firstChild?.to, node.lastChild?.from);
  }

  #read(node: SyntaxNode): Piece[] {
    switch (node.name.replace(/\d$/, "")) {
      case "Paragraph":
      case "LinkReference":
        return [element("p", this.#within(node))];
      case "ATXHeading":
        return [element("h4", this.#within(node, node.firstChild?.to))];
      case "HorizontalRule":
        return [element("hr", [])];
      case "Blockquote":
        // Not `>= 5`, or Python's `>>>`.
        if (/^>\S/.test(this.#text(node))) return [element("p", [this.#text(node)])];
        return [element("blockquote", this.blocks(node))];
      case "QuoteMark":
        return [];
      case "BulletList":
        return [element("ul", this.blocks(node))];
      case "OrderedList":
        return [element("ol", this.blocks(node))];
      case "ListItem":
        return [this.#item(node)];
      case "FencedCode":
      case "CodeBlock":
        return this.#code(node);
      case "HTMLBlock":
      case "CommentBlock":
      case "ProcessingInstructionBlock":
        return [element("p", [this.#text(node)])];
      case "Table":
        return [this.#table(node)];
      case "StrongEmphasis":
        return [element("strong", this.#betweenMarks(node))];
      case "Strikethrough":
        return [element("del", this.#betweenMarks(node))];
      // Its stars stay, since `*test*` may as well be a glob.
      case "Emphasis":
        return [faint(["*"]), element("em", this.#betweenMarks(node)), faint(["*"])];
      case "InlineCode":
        return this.#codeSpan(node);
      case "Link":
      case "Image":
        return this.#link(node);
      case "Autolink":
        return this.#within(node);
      case "URL":
      case "Address":
        return this.#anchor(this.#text(node), () => [this.#text(node)]);
      default:
        return [this.#text(node)];
    }
  }

  /** With its own number or sign: `-` and `+` may be a diff, and numbers may skip. */
  #item(node: SyntaxNode): Piece {
    const mark = node.getChild("ListMark")?.to ?? node.from;
    const body = element("div", this.blocks(node, mark));
    return element("li", [faint([this.source.slice(node.from, mark).trim()]), body]);
  }

  #code(node: SyntaxNode): Piece[] {
    const textOf = (name: string): string[] =>
      node.getChildren(name).map((part) => this.#text(part));
    const labels = textOf("CodeInfo").map((info) => element("small", [info]));
    return [...labels, element("pre", [textOf("CodeText").join("")])];
  }

  #codeSpan(node: SyntaxNode): Piece[] {
    const code = this.#betweenMarks(node);
    // Two blanks in backticks would leave nothing to see.
    return code.every((piece) => typeof piece === "string" && !piece.trim())
      ? [this.#text(node)]
      : [element("code", code)];
  }

  /**
   * The label is the link, and the address and title follow it. An image is a link too: loading it
   * would tell its host what the agent chose to put in the address.
   */
  #link(node: SyntaxNode): Piece[] {
    const [open, close] = node.getChildren("LinkMark");
    const target = node.getChild("URL");
    const href = target && this.#text(target).replace(/^<|>$/g, "");
    // Such as `handlers[0](event)`.
    if (!open || !close || !href || !isWeb(href) || open.to === close.from) {
      return this.#within(node);
    }
    return [
      ...(node.name === "Image" ? [faint(["!"])] : []),
      ...this.#anchor(href, () => this.#within(node, open.to, close.from)),
      faint([" ", this.source.slice(close.to, node.to)]),
    ];
  }

  #anchor(href: string, label: () => Piece[]): Piece[] {
    if (this.#isInLink || !isWeb(href)) return label();
    this.#isInLink = true;
    const children = label();
    this.#isInLink = false;
    return [element("a", children, { href, target: "_blank", rel: "noreferrer" })];
  }

  #table(node: SyntaxNode): Piece {
    const rule = node.getChild("TableDelimiter");
    const aligns = (rule ? (this.#text(rule).match(/:?-+:?/g) ?? []) : []).map((dashes) =>
      dashes.endsWith(":") ? (dashes.startsWith(":") ? "center" : "right") : "left",
    );
    const rows = (name: string, tag: string): Piece[] =>
      node.getChildren(name).map((row) => {
        const cells = this.#cells(row, aligns.length);
        return element(
          "tr",
          aligns.map((align, column) => element(tag, cells[column] ?? [], { class: align })),
        );
      });
    const head = element("thead", rows("TableHeader", "th"));
    return element("table", [head, element("tbody", rows("TableRow", "td"))]);
  }

  /** What the columns have no room for goes into the last, with its bars. */
  #cells(row: SyntaxNode, columns: number): Piece[][] {
    const parts = childrenOf(row);
    if (parts[0]?.name === "TableDelimiter") parts.shift();
    if (parts.at(-1)?.name === "TableDelimiter") parts.pop();
    const cells: Piece[][] = [[]];
    let at = row.from;
    for (const part of parts) {
      const cell = cells.at(-1) ?? [];
      const isBar = part.name === "TableDelimiter";
      if (isBar && cells.length < columns) {
        cells.push([]);
      } else {
        if (cell.length > 0) cell.push(this.source.slice(at, part.from));
        cell.push(...this.#within(part));
      }
      at = part.to;
    }
    return cells;
  }
}

function isWeb(href: string): boolean {
  return /^https?:\/\/./i.test(href);
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}
