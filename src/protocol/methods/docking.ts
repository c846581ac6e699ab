import * as z from "zod";
import { limits } from "../limits.js";
import { empty, request } from "./request.js";

// X11 holds a coordinate in 16 bits.
const offset = z.int().min(0).max(32_767);
const extent = offset.min(1);
const Size = z.object({ width: extent, height: extent });

export const dockingMethods = {
  "areas.set": {
    summary:
      "Says where this front end shows desktop agents, whose windows are then docked there. Without it they are raised.",
    request: request({
      unit: z.enum(["cell", "pixel"]).describe("A terminal's cells, or the screen's own pixels."),
      view: Size.describe("All that it draws on: the terminal's grid, or the page."),
      cell: Size.nullish().describe("In pixels, if the terminal says."),
      areas: z
        .array(Size.extend({ agent: z.string(), left: offset, top: offset }))
        .max(limits.panes)
        .describe("Within the view. None while a menu or a dialog needs the room."),
    }),
    response: empty,
  },
};
