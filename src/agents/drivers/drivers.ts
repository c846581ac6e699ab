import { isCodingKind } from "../../protocol/kinds.js";
import { adapters } from "../kinds/adapters.js";
import type { DriverFactory } from "./driver.js";
import { MailboxDriver, type Post } from "./mailbox/mailbox-driver.js";
import { CodingDriver } from "./terminal/coding-driver.js";
import { PlainDriver } from "./terminal/plain-driver.js";

/** Gives each definition the driver that its kind needs. */
export function drivers(post: Post): DriverFactory {
  return (context, origin) => {
    const { byMail, kind } = context.definition;
    if (byMail) return new MailboxDriver(context, origin, post);
    if (isCodingKind(kind)) return new CodingDriver(context, origin, adapters[kind]);
    return new PlainDriver(context, origin);
  };
}
