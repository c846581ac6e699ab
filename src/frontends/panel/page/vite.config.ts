import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../../../../dist/src/frontends/panel/page",
    emptyOutDir: true,
    // The first versions with light-dark() and relative colours.
    target: ["chrome123", "firefox128", "safari18"],
    license: { fileName: "licenses.md" },
    modulePreload: false,
    // One script and one style sheet, by the names that the server knows. Both come over loopback.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { output: { entryFileNames: "panel.js", assetFileNames: "panel[extname]" } },
  },
});
