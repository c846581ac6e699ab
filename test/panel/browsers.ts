import { chromium, firefox } from "playwright-core";
import which from "which";
import { offlineFlags } from "../desktop/browser.js";

/** With these, Firefox looks up no name, and has no address but the panel's to go to. */
const offlinePreferences = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

export const browsers = {
  chromium: (options) =>
    chromium.launch({ ...options, executablePath: which.sync("chromium"), args: offlineFlags }),

  // This channel speaks WebDriver BiDi to a stock Firefox. The default needs Playwright's own build.
  // Playwright is held at 1.64: later ones open no page without a command that Firefox 153 lacks.
  firefox: (options) =>
    firefox.launch({
      ...options,
      channel: "moz-firefox",
      executablePath: which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox"),
      firefoxUserPrefs: offlinePreferences,
      // It then aborts rather than connect to another host.
      env: { ...options.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
    }),
};
