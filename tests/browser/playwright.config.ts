import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "results",
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
      ],
    },
  },
  projects: [
    { name: "app", testIgnore: ["live/*", "bench/*"] },
    { name: "bench", testDir: "bench", timeout: 600_000 },
    { name: "live", testDir: "live", timeout: 600_000 },
  ],
});
