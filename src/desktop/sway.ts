import { connect } from "node:net";
import { endianness } from "node:os";
import type { WindowInfo } from "../../bindings/mouse-hook.js";
import type { StrokeStart } from "../../bindings/wayland.js";

interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** As sway-ipc(7) describes it. */
export interface SwayNode {
  name: string | null;
  rect: Rect;
  focused: boolean;
  /** Only a window has it. */
  visible?: boolean;
  app_id?: string | null;
  window_properties?: { class?: string };
  nodes: SwayNode[];
  floating_nodes: SwayNode[];
}

const magic = "i3-ipc";
const headerBytes = magic.length + 8;
const getTree = 4;

export async function readTree(socket: string, signal: AbortSignal): Promise<SwayNode> {
  const connection = connect({ path: socket, signal });
  const lengthAndType = new Uint8Array(Uint32Array.of(0, getTree).buffer);
  connection.write(Buffer.concat([Buffer.from(magic), lengthAndType]));
  let reply = Buffer.alloc(0);
  for await (const piece of connection) {
    reply = Buffer.concat([reply, piece]);
    if (reply.length < headerBytes) continue;
    const length = reply[`readUInt32${endianness()}`](magic.length);
    if (reply.length >= headerBytes + length) break;
  }
  return JSON.parse(reply.toString("utf8", headerBytes));
}

/** The window that the stroke began on. Null if it cannot be told from another. */
export function windowAtStart(tree: SwayNode, start: StrokeStart): WindowInfo | null {
  const { x, y, windows, focusedId } = start;
  const node = visibleWindows(tree).findLast(
    ({ rect }) => x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height,
  );
  if (!node) return null;
  // sway's ids are not Wayland's, so only these three can tell which window it is.
  const name = node.app_id ?? node.window_properties?.class ?? "";
  const [only, ...others] = windows.filter(
    ({ id, class: appId, title }) =>
      appId === name && title === (node.name ?? "") && (id === focusedId) === node.focused,
  );
  return only && others.length === 0 ? only : null;
}

/** From the back to the front. sway calls none visible that a full-screen one covers. */
function visibleWindows(tree: SwayNode): SwayNode[] {
  const tiled: SwayNode[] = [];
  const floating: SwayNode[] = [];
  const collect = (node: SwayNode, into: SwayNode[]): void => {
    if (node.visible) into.push(node);
    for (const child of node.nodes) collect(child, into);
    for (const child of node.floating_nodes) collect(child, floating);
  };
  collect(tree, tiled);
  return [...tiled, ...floating];
}
