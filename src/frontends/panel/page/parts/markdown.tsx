// Markdown goes from tokens straight to elements. No HTML is ever made, so none can run.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";

/** The lexer takes quadratic time on some texts, and an agent can print any. */
const longestParsed = 30_000;

export function Markdown({ text }: { text: string }): JSX.Element {
  const content = useMemo(() => parse(text) ?? <pre>{text}</pre>, [text]);
  return <div class="markdown">{content}</div>;
}

function parse(text: string): ComponentChildren {
  if (text.length > longestParsed) return null;
  try {
    return all(Lexer.lex(text));
  } catch {
    // Nested deeply enough, a quote overflows the stack.
    return null;
  }
}

function all(tokens: Token[]): ComponentChildren {
  return tokens.map((token) => one(token as MarkedToken));
}

function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "heading":
      return <h4>{all(token.tokens)}</h4>;
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <token.type>{all(token.tokens)}</token.type>;
    case "hr":
    case "br":
      return <token.type />;
    case "list": {
      const items = all(token.items);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "link":
      return link(token.href, all(token.tokens));
    // Loading an image would tell its host what the agent chose to put in the address.
    case "image":
      return link(token.href, token.text || token.href);
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}

function link(href: string, label: ComponentChildren): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return label;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  const row = (Cell: "th" | "td", cells: Tokens.TableCell[], key: number): JSX.Element => (
    <tr key={key}>
      {cells.map(({ tokens, align }, column) => (
        <Cell key={column} style={{ textAlign: align }}>
          {all(tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{row("th", header, 0)}</thead>
      <tbody>{rows.map((cells, index) => row("td", cells, index))}</tbody>
    </table>
  );
}
