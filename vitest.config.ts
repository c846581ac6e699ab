import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    // These need a browser and a minute; `npm run test:desktop` runs them.
    exclude: mode === "desktop" ? [] : ["test/desktop/**"],
    // A hook under test must not follow the lock of the real session.
    env: { DBUS_SYSTEM_BUS_ADDRESS: "disabled:" },
    // These need the real agent CLIs: npm run test:agents
    exclude: ["test/agents/**"],
    // Tests wait for events from real processes; the limit only bounds a failure.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
