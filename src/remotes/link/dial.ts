import { type Dial, DialError } from "./link.js";

export const dial: Dial = () => Promise.reject(new DialError("There is no link.", true));
