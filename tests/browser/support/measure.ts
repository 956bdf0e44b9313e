import { execFileSync } from "node:child_process";
import type { Browser, Page } from "@playwright/test";

/** The resident memory of the largest renderer process, which holds the page and its worker. */
export async function memoryMegabytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const ids = processInfo.filter((it) => it.type === "renderer").map((it) => it.id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join(",")], { encoding: "utf8" });
  return Math.round(Math.max(...sizes.trim().split(/\s+/).map(Number)) / 1024);
}

/** Returns a reader of the longest main-thread task from now on. Those under 50 ms read as 0. */
export async function watchLongTasks(page: Page): Promise<() => Promise<number>> {
  const durations = await page.evaluateHandle(() => {
    const durations = [0];
    new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map((it) => it.duration)),
    ).observe({ type: "longtask" });
    return durations;
  });
  return () => durations.evaluate((it) => Math.round(Math.max(...it)));
}
