import type { RemoteSettings } from "../config/remotes.js";
import { FlickmuxError, refuse, toFailure } from "../protocol/errors.js";
import type { Home } from "./home.js";
import { dial } from "./link/dial.js";
import type { Remote } from "./remote.js";

/** Makes a link as the service would, and closes it. Fails unless the machine is fit to be added as `name`. */
export async function tryMachine(
  home: Home,
  others: Remote[],
  { name, settings, signal }: { name: string; settings: RemoteSettings; signal: AbortSignal },
): Promise<string> {
  const link = await dial({
    ...{ name, settings, signal },
    env: home.environment(),
    start: true,
    isTrial: true,
    onEvent: () => {},
    onRequest: async () => refuse("It has not been added."),
  }).catch((error: unknown) => {
    throw new FlickmuxError(
      "unreachable",
      `Cannot join ${settings.destination}. ${toFailure(error).message}`,
    );
  });
  link.close();
  if (link.epoch === home.epoch) refuse("That is this flickmux itself, and not another machine's.");
  const twin = others.find((one) => one.name !== name && one.machine.link?.epoch === link.epoch);
  if (twin) refuse(`That machine has been added already, as ${twin.name}.`);
  return link.version;
}
