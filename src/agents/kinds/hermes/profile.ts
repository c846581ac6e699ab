import type { Profile } from "../profile.js";

export const profile: Profile = {
  name: "Hermes",
  configDir: {
    variable: "HERMES_HOME",
    usual: ".hermes",
    settings: { "config.yaml": "", "hermes-agent": null, hooks: null, plugins: null },
  },
  goodAt: "planning",
  loadSetup: () => import("./setup.js"),
};
