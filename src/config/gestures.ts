import * as z from "zod";
import { ActionName } from "../protocol/actions.js";
import { parseJsonc, readText } from "./jsonc.js";

const Button = z.enum(["right", "middle", "back", "forward"]);
type Button = z.infer<typeof Button>;

const Binding = z.strictObject({
  action: ActionName,
  focus: z
    .enum(["window", "input"])
    .optional()
    .describe("Only while a front end, or its input, has focus."),
});
export type Binding = z.infer<typeof Binding>;

export const GesturesFile = z.strictObject({
  $schema: z.string().optional(),
  backend: z.enum(["auto", "x11", "uiohook", "none"]).default("auto"),
  trigger: z
    .union([
      z.string().pipe(Button),
      z.strictObject({
        linux: Button.optional(),
        darwin: Button.optional(),
        win32: Button.optional(),
      }),
    ])
    .optional(),
  startPx: z.number().min(1).max(500).default(12),
  sampleIntervalMs: z.number().min(1).max(100).default(16),
  minStepPx: z.number().min(0).max(100).default(3),
  minLengthPx: z.number().min(1).max(5000).default(80),
  toleranceDeg: z.number().min(1).max(45).default(30),
  holdMs: z.number().min(50).max(5000).default(400),
  bindings: z
    .record(z.string(), z.union([z.string().pipe(ActionName), Binding, z.null()]))
    .default({}),
});
type GesturesFile = z.infer<typeof GesturesFile>;

export interface GesturesConfig extends Omit<GesturesFile, "trigger" | "bindings"> {
  trigger: Button;
  bindings: Map<string, Binding>;
}

/**
 * Press, drag down, release is also how people pick from a context menu, and a second click may
 * land in one. So the actions on those gestures apply only in a front end.
 */
const defaultBindings: GesturesFile["bindings"] = {
  "swipe-right": "agent.next",
  "swipe-left": "agent.previous",
  "swipe-up": { action: "panel.submit", focus: "input" },
  "swipe-down": { action: "session.clear", focus: "window" },
  circle: "panel.menu",
  "l-shape": "panel.sidebar",
};

export function loadGestures(file: string): GesturesConfig {
  const parsed = parseJsonc(file, readText(file) ?? "", GesturesFile);
  const bindings = new Map<string, Binding>();
  for (const [gesture, binding] of Object.entries({ ...defaultBindings, ...parsed.bindings })) {
    if (binding) bindings.set(gesture, typeof binding === "string" ? { action: binding } : binding);
  }
  return { ...parsed, trigger: triggerFor(parsed.trigger, process.platform), bindings };
}

function triggerFor(trigger: GesturesFile["trigger"], platform: NodeJS.Platform): Button {
  if (typeof trigger === "string") return trigger;
  const byPlatform: Partial<Record<NodeJS.Platform, Button>> = trigger ?? {};
  // Windows opens its menu on release, and the listen-only back end cannot hold that back.
  return byPlatform[platform] ?? (platform === "win32" ? "middle" : "right");
}
