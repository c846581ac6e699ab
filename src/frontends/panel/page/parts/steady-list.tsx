import type { ComponentChildren, CSSProperties, JSX } from "preact";
import { useState } from "preact/hooks";

interface SteadyListProps<Item> {
  items: Item[];
  keyOf(item: Item): string;
  children(item: Item, index: number): ComponentChildren;
  /** Stands in the place of an item that has gone. */
  gone: string;
  /** Stands for a list with no rows. */
  empty?: ComponentChildren;
  class?: string;
}

/**
 * A live list in which the row under the pointer stays there. It and the rows before it keep their
 * order and height until the pointer leaves, and what belongs among them comes after them till then.
 */
export function SteadyList<Item>(props: SteadyListProps<Item>): JSX.Element {
  const { items, keyOf, children, gone, empty } = props;
  const [held, setHeld] = useState(new Map<string, number>());
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  const keys = [...new Set([...held.keys(), ...byKey.keys()])];

  function hold({ currentTarget, target }: PointerEvent & { currentTarget: Element }): void {
    const rows = [...currentTarget.children];
    const last = rows.findIndex((row) => row.contains(target as Node));
    if (last < 0 || last === held.size - 1) return;
    const heights = rows.map((row) => row.getBoundingClientRect().height);
    setHeld(new Map(keys.slice(0, last + 1).map((key, index) => [key, heights[index] ?? 0])));
  }

  function sizeOf(key: string, index: number): CSSProperties | undefined {
    if (!held.has(key)) return undefined;
    const height = `${held.get(key)}px`;
    // The row under the pointer may grow, so that all of it can be read.
    return index === held.size - 1 ? { minHeight: height } : { height, overflow: "clip" };
  }

  if (keys.length === 0) return <>{empty}</>;
  return (
    <ul
      class={`steady ${props.class ?? ""}`}
      onPointerMove={hold}
      onPointerOver={hold}
      onPointerLeave={() => setHeld(new Map())}
    >
      {keys.map((key, index) => {
        const item = byKey.get(key);
        return (
          <li key={key} style={sizeOf(key, index)}>
            {item === undefined ? <p class="gone">{gone}</p> : children(item, index)}
          </li>
        );
      })}
    </ul>
  );
}
