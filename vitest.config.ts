import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need the real agent CLIs: npm run test:agents
    exclude: ["test/agents/**"],
    // Tests wait for events from real processes; the limit only bounds a failure.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
