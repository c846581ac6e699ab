import * as z from "zod";
import type { Binding } from "../../config/gestures.js";
import { parseJsonc } from "../../config/jsonc.js";
import type { Outline } from "../../protocol/outlines.js";
import { type Entry, Findings, labelled } from "./findings.js";
import { walk } from "./shapes.js";

const Settings = z.record(z.string(), z.unknown()).optional();

/** Version 2 gave a command's name as `command`, and version 3 as `name`. */
const Command = z.object({
  name: z.string().optional(),
  command: z.string().optional(),
  settings: Settings,
});
type Command = z.infer<typeof Command>;

/** Of a list, the first that applies to the page runs. */
const Commands = z.union([z.string(), Command, z.array(Command)]).optional();
type Commands = z.infer<typeof Commands>;

const Export = z.object({
  Gestures: z
    .array(
      z.object({
        label: z.string().optional(),
        pattern: z.array(z.tuple([z.number(), z.number()])).optional(),
        /** Version 2's directions, such as "DR". */
        gesture: z.string().optional(),
        command: Commands,
        commands: Commands,
        settings: Settings,
      }),
    )
    .optional(),
  Settings: z
    .object({
      Gesture: z.object({ mouseButton: z.coerce.number().default(2) }).prefault({}),
      Rocker: z
        .object({
          active: z.boolean().default(false),
          leftMouseClick: Commands.default("PageBack"),
          rightMouseClick: Commands,
        })
        .prefault({}),
      Wheel: z
        .object({
          active: z.boolean().default(false),
          mouseButton: z.coerce.number().default(1),
          wheelUp: Commands.default("FocusRightTab"),
          wheelDown: Commands.default("FocusLeftTab"),
        })
        .prefault({}),
    })
    .prefault({}),
  Exclusions: z.array(z.unknown()).default([]),
  Blacklist: z.array(z.unknown()).default([]),
});

const browserClasses = ["firefox", "firefox-esr"];

const [accel, history] = process.platform === "darwin" ? ["super", "super"] : ["ctrl", "alt"];

const shortcuts = new Map(
  Object.entries({
    NewTab: `${accel}+t`,
    CloseTab: `${accel}+w`,
    RestoreTab: `${accel}+shift+t`,
    ReloadTab: `${accel}+r`,
    StopLoading: "Escape",
    PageBack: `${history}+Left`,
    PageForth: `${history}+Right`,
    OpenHomepage: "alt+Home",
    FocusRightTab: "ctrl+PageDown",
    FocusLeftTab: "ctrl+PageUp",
    FocusFirstTab: `${process.platform === "linux" ? "alt" : accel}+1`,
    FocusLastTab: `${process.platform === "linux" ? "alt" : accel}+9`,
    ScrollTop: "Home",
    ScrollBottom: "End",
    ScrollPageUp: "PageUp",
    ScrollPageDown: "PageDown",
    ZoomIn: `${accel}+plus`,
    ZoomOut: `${accel}+minus`,
    ZoomReset: `${accel}+0`,
    ToggleMute: "ctrl+m",
    ToggleBookmark: `${accel}+d`,
    ToggleFullscreen: process.platform === "darwin" ? "ctrl+super+f" : "F11",
    NewWindow: `${accel}+n`,
    NewPrivateWindow: `${accel}+shift+p`,
    PrintTab: `${accel}+p`,
    ViewPageSourceCode: `${accel}+u`,
    CopyTextSelection: `${accel}+c`,
    PasteClipboard: `${accel}+v`,
  }),
);

const windowCommands = new Map([
  ["CloseWindow", "close"],
  ["MinimizeWindow", "minimise"],
  ["MaximizeWindow", "maximise"],
  ["ToggleWindowSize", "maximise"],
] as const);

/** The settings that change what a command does, each with the value that its shortcut has. */
const shortcutSettings = Object.entries({
  position: "default",
  focus: true,
  nextFocus: "default",
  cycling: true,
  excludeDiscarded: false,
  step: "",
});

const letterSteps: Record<string, Outline[number]> = {
  U: [0, -1],
  D: [0, 1],
  L: [-1, 0],
  R: [1, 0],
};

export function read(file: string, text: string): Findings {
  const findings = new Findings(file);
  const { Gestures, Settings, Exclusions, Blacklist } = parseJsonc(file, text, Export);

  if (!Gestures) findings.leave("Gestures", "this export has none");
  for (const { label, pattern, gesture = "", command, commands, settings } of Gestures ?? []) {
    const letters = /^[UDLR]+$/i.test(gesture) ? [...gesture.toUpperCase()] : [];
    const steps = pattern ?? letters.map((letter) => letterSteps[letter] ?? [0, 0]);
    add(findings, [walk(steps)], listOf(commands ?? command, settings), label);
  }

  const { Rocker, Wheel, Gesture } = Settings;
  if (Rocker.active) {
    add(findings, "rocker", listOf(Rocker.leftMouseClick));
    findings.leave("Rocker: right click", "flickmux has no chord with the left button held");
  } else findings.leave("Rocker gestures", "they are switched off in Gesturefy");

  if (!Wheel.active) findings.leave("Wheel gestures", "they are switched off in Gesturefy");
  else if (Wheel.mouseButton !== Gesture.mouseButton)
    findings.leave("Wheel gestures", "they are made with another button than the strokes");
  else {
    add(findings, "wheel-up", listOf(Wheel.wheelUp));
    add(findings, "wheel-down", listOf(Wheel.wheelDown));
  }

  const sites = Exclusions.length + Blacklist.length;
  if (sites > 0) findings.leave(`Excluded sites (${sites})`, "flickmux sees no page's address");
  return findings;
}

function listOf(commands: Commands, settings?: Command["settings"]): Command[] {
  return typeof commands === "string" ? [{ name: commands, settings }] : [commands ?? []].flat();
}

function add(findings: Findings, input: Entry["input"], commands: Command[], label = ""): void {
  const [first = "", ...others] = commands.map(({ name, command }) => name ?? command ?? "");
  const settings = commands[0]?.settings ?? {};
  const name = label.trim() || first.replace(/(?<=[a-z])(?=[A-Z])/g, " ") || "Unnamed";
  const action = actionOf(first, settings);
  if (!action) {
    findings.leave(name, first ? `no shortcut is known for ${first}` : "it has no command");
    return;
  }
  const bindings = browserClasses.map(
    (browser): Binding => ({ ...action, class: browser, target: "drawn", ...labelled(name) }),
  );
  findings.add({ name, input, held: [], bindings });

  if (others.length > 0) findings.leave(name, `it does not fall back on ${others.join(", ")}`);
  const lost = shortcutSettings
    .filter(([setting, usual]) => setting in settings && settings[setting] !== usual)
    .map(([setting]) => setting);
  if (lost.length > 0) findings.leave(name, `it arrives without its setting of ${lost.join(", ")}`);
}

function actionOf(command: string, settings: Record<string, unknown>): Binding | undefined {
  const window = windowCommands.get(command as never);
  if (window) return { action: "window", window };
  const pastCache = command === "ReloadTab" && settings.cache === true;
  const keys = pastCache ? `${accel}+shift+r` : shortcuts.get(command);
  return keys ? { action: "keys", keys } : undefined;
}
