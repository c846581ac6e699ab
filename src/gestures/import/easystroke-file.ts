import type { Outline } from "../../protocol/outlines.js";
import { BoostArchive } from "./boost-archive.js";

export interface Stroke {
  /** From 0 to 1. None for a click. */
  points: Outline;
  /** A second button, pressed while the first is held; 0 for none. */
  button: number;
  /** The first button; 0 for the usual one. */
  trigger: number;
  /** It ends by holding still. */
  timeout: boolean;
  modifiers: number;
}

export type Action =
  | { type: "Command" | "SendText"; text: string }
  | { type: "SendKey"; modifiers: number; keysym: number }
  | { type: "Misc"; kind: number }
  | { type: "Scroll" | "Ignore" | "Button" };

/** A row of the action list. In a group, what is empty is inherited. */
export interface Row {
  strokes: Stroke[];
  action: Action | null;
  name: string;
}

/** How a group or an application differs from its parent. Rows are told apart by identity. */
export interface Group {
  name: string;
  isApplication: boolean;
  deleted: (object | null)[];
  added: [id: object | null, row: Row][];
  children: Group[];
}

/** An application that easystroke leaves alone, or in which it uses another button. */
export interface Exception {
  name: string;
  button: number | null;
}

/** `actions-0.5.6` gives the root group, and `preferences-0.5.5` the exceptions. */
export function parseEasystroke(file: string, text: string): Group | Exception[] {
  const archive = new BoostArchive(file, text);
  // Nothing but the version of the outermost class tells the two files apart.
  return archive.object("database", (version) => {
    if (version === 2 || version === 3) return readGroup(archive);
    if (version >= 11 && version <= 18) return readExceptions(archive);
    return archive.fail(
      "this Boost archive is not easystroke's actions-0.5.6 or preferences-0.5.5",
    );
  });
}

function readExceptions(archive: BoostArchive): Exception[] {
  const readButton = (version: number): number => {
    const button = archive.integer();
    // Its modifiers, and a flag more in each version from the third.
    for (let field = 1; field < version; field++) archive.integer();
    return button;
  };
  return archive.collection("exceptions", () =>
    archive.object("exception", () => ({
      name: archive.string(),
      button: archive.object("RButtonInfo", () => archive.pointer("ButtonInfo", readButton)),
    })),
  );
}

function readGroup(archive: BoostArchive): Group {
  const readId = (): object | null => archive.pointer("Unique", () => ({}));
  return archive.object("ActionListDiff", (version) => {
    const group: Group = {
      deleted: archive.collection("deleted", readId),
      added: archive.collection("added", () =>
        archive.object("pair", () => [readId(), readRow(archive)]),
      ),
      name: archive.string(),
      children: archive.collection("children", () => readGroup(archive)),
      isApplication: archive.integer() === 1,
    };
    const order = version > 0 ? archive.collection("order", readId) : [];
    const places = new Map(order.map((id, place) => [id, place]));
    group.added.sort(([one], [other]) => (places.get(one) ?? -1) - (places.get(other) ?? -1));
    return group;
  });
}

function readRow(archive: BoostArchive): Row {
  return archive.object("StrokeInfo", (version) => ({
    strokes: archive
      .object("StrokeSet", () => archive.collection("strokes", () => readStroke(archive)))
      .filter((stroke) => stroke !== null),
    action: archive.object("RAction", () =>
      archive.derived((type, version) => readAction(archive, type, version)),
    ),
    name: version > 0 ? archive.string() : "",
  }));
}

function readStroke(archive: BoostArchive): Stroke | null {
  const readPoint = (version: number): Outline[number] => {
    const point: Outline[number] = [archive.number(), archive.number()];
    // Its time.
    if (version === 0) archive.number();
    return point;
  };
  const readFields = (version: number): Stroke => {
    if (version > 5) archive.fail("these strokes were saved by a fork that changed their format");
    const since = (first: number): number => (version >= first ? archive.integer() : 0);
    const points = archive.collection("points", () => archive.object("Point", readPoint));
    const [button, trigger, timeout, modifiers] = [since(1), since(2), since(3), since(5)];
    // Before version 4, the usual button was saved as its number.
    return { points, button, trigger: version < 4 ? 0 : trigger, timeout: timeout > 0, modifiers };
  };
  return archive.object("RStroke", () => archive.pointer("Stroke", readFields));
}

function readAction(archive: BoostArchive, type: string, version: number): Action {
  const readBase = (): null => archive.object("Action", () => null);
  const readModifiers = (): number =>
    archive.object("ModAction", () => {
      readBase();
      return archive.integer();
    });
  switch (type) {
    case "Command":
    case "SendText":
      readBase();
      return { type, text: archive.string() };
    case "Misc":
      readBase();
      return { type, kind: archive.integer() };
    case "SendKey": {
      const action = { type, modifiers: readModifiers(), keysym: archive.integer() };
      // The key's code, and in the first version how it was sent.
      archive.integer();
      if (version === 0) archive.integer();
      return action;
    }
    case "Scroll":
    case "Ignore":
    case "Button":
      readModifiers();
      if (type === "Button") archive.integer();
      return { type };
    default:
      return archive.fail(`${JSON.stringify(type.slice(0, 40))} is no action of easystroke 0.6`);
  }
}
