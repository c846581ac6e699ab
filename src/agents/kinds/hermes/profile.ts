import type { Profile } from "../profile.js";

export const profile: Profile = {
  name: "Hermes",
  configDir: { variable: "HERMES_HOME", usual: ".hermes" },
  goodAt: "planning",
  loadSetup: () => import("./setup.js"),
};
