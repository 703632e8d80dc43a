import { defineConfig } from "@playwright/test";

import { launchOptions } from "./site";

export default defineConfig({
  outputDir: "../../test-results",
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 1,
  // Filling the offline copy takes time, so only the tests of that allow it.
  use: { serviceWorkers: "block", launchOptions: launchOptions(), viewport: { width: 1360, height: 860 } },
});
