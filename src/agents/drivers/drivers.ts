import { isChatKind, isCodingKind } from "../../protocol/kinds.js";
import { adapters } from "../kinds/adapters.js";
import { chatDriver } from "./chat/chat-driver.js";
import type { DriverFactory } from "./driver.js";
import { MailboxDriver, type Post } from "./mailbox/mailbox-driver.js";
import { shellLauncher } from "./shell/launch.js";
import { ShellDriver } from "./shell/shell-driver.js";
import { CodingDriver } from "./terminal/coding-driver.js";
import { PlainDriver } from "./terminal/plain-driver.js";

/** Gives each definition the driver that its kind needs. */
export function drivers(post: Post): DriverFactory {
  return (context, origin) => {
    const { byMail, kind } = context.definition;
    if (byMail) return new MailboxDriver(context, origin, post);
    if (isCodingKind(kind)) return new CodingDriver(context, origin, adapters[kind]);
    if (isChatKind(kind)) return chatDriver(context, origin);
    const shell = shellLauncher(context.definition);
    return shell ? new ShellDriver(context, origin, shell) : new PlainDriver(context, origin);
  };
}
