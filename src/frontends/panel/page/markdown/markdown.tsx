import { type ComponentChild, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Piece, piecesOf } from "./pieces.js";

export function Markdown({ text }: { text: string }): JSX.Element {
  const content = useMemo(() => piecesOf(text).map(drawn), [text]);
  return <div class="markdown">{content}</div>;
}

function drawn(piece: Piece): ComponentChild {
  if (typeof piece === "string") return piece;
  return h(piece.tag, piece.attributes ?? null, ...piece.children.map(drawn));
}
