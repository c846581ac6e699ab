import type { Profile } from "../profile.js";
import { findHome } from "./home.js";

export const profile: Profile = {
  name: "Hermes",
  configDir: {
    variable: "HERMES_HOME",
    usual: findHome,
    settings: {
      "config.yaml": "",
      "hermes-agent": null,
      hooks: null,
      plugins: null,
      active_profile: "",
      profiles: null,
    },
  },
  goodAt: "planning",
  loadSetup: () => import("./setup.js"),
};
