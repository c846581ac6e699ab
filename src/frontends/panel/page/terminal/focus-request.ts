import { signal } from "@preact/signals";
import { go } from "../model/route.js";

type Place = "prompt" | "terminal";

/** Where the keyboard should go in the terminal view. A new object is a new request. */
export const focusRequest = signal<{ place: Place; isMet?: true }>({ place: "prompt" });

export function focusOn(place: Place): void {
  go("terminal");
  focusRequest.value = { place };
}

/** Where it returns to. A menu that closes gives the focus back before its command has moved it. */
export function notePlace(place: Place): void {
  const request = focusRequest.peek();
  if (request.isMet) request.place = place;
}
