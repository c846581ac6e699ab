import { signal } from "@preact/signals";
import { go } from "../model/route.js";

type Place = "prompt" | "terminal";

/** Where the keyboard should go in the terminal view. A new object is a new request. */
export const focusRequest = signal<{ place: Place }>({ place: "prompt" });

export function focusOn(place: Place): void {
  go("terminal");
  focusRequest.value = { place };
}
