import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Browser, Page } from "@playwright/test";

/** The peak resident memory of the largest renderer, which holds a page and its workers. Linux only. */
export async function residentMegabytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const ids = processInfo.filter((it) => it.type === "renderer").map((it) => it.id);
  return Math.max(...ids.map(peakOf));
}

function peakOf(id: number | string): number {
  const kilobytes = readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1];
  return Math.round(Number(kilobytes ?? 0) / 1024);
}

/** It is 0 before the child has started, and after it has ended. */
function peakOfChild(parent?: number): number {
  try {
    return peakOf(readFileSync(`/proc/${parent}/task/${parent}/children`, "utf8").trim() || "none");
  } catch {
    return 0;
  }
}

/** Returns a reader of the processor time that the page's main thread has used from now on. */
export async function watchMainThread(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const read = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find((it) => it.name === "ThreadTime")?.value ?? Number.NaN);
  };
  const start = await read();
  return async () => (await read()) - start;
}

/**
 * Returns a reader of the percentage of processor time, of all that this virtual machine asks for
 * from now on, that its host gives to others. Linux only.
 */
export function watchStolenTime(): () => number {
  const read = () => {
    const ticks = readFileSync("/proc/stat", "utf8").split(/\s+/, 9).slice(1).map(Number);
    const [user, nice, system, , , interrupts, softInterrupts, stolen] = ticks;
    return { stolen, wanted: user + nice + system + interrupts + softInterrupts + stolen };
  };
  const start = read();
  return () => {
    const end = read();
    return Math.round((100 * (end.stolen - start.stolen)) / (end.wanted - start.wanted));
  };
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

/**
 * Playwright makes the renderer keep the body of every request, which would be most of the memory
 * measured. No public call turns that off.
 */
export async function stopWatchingRequests(page: Page): Promise<void> {
  await page.context().unrouteAll();
  // biome-ignore lint/suspicious/noExplicitAny: Playwright's insides have no types
  const inner = (page as any)._connection.toImpl(page);
  await inner.delegate._mainFrameSession._client.send("Network.disable");
}

export const median = (values: number[]): number =>
  Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

export interface Timed {
  status: number | null;
  stdout: string;
  stderr: string;
  /** User and system time, over all threads. */
  cpuMs: number;
  wallMs: number;
  /** The peak resident memory, as last read while the process ran. Linux only. */
  peakMegabytes: number;
}

/** Runs `ptool` without blocking, so that a server in this process can answer it. */
export async function timePtool(...parameters: string[]): Promise<Timed> {
  // Node does not tell a child's processor time, and /proc tells it only to the nearest 10 ms.
  const script = 'TIMEFORMAT="%3R %3U %3S"; { time "$@" 2>&4; } 4>&2 2>&3';
  const child = spawn("bash", ["-c", script, "bash", process.env.PTOOL ?? "ptool", ...parameters], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    // No proxy, no API key and no decimal comma.
    env: { PATH: process.env.PATH },
  });
  let peakMegabytes = 0;
  const watcher = setInterval(() => {
    peakMegabytes = Math.max(peakMegabytes, peakOfChild(child.pid));
  }, 10);
  const read = (pipe: number) => text(child.stdio[pipe] as NodeJS.ReadableStream);
  const [stdout, stderr, times] = await Promise.all([
    read(1),
    read(2),
    read(3),
    once(child, "close"),
  ]);
  clearInterval(watcher);
  const [wallMs, user, system] = times.split(" ").map((it) => Math.round(1000 * Number(it)));
  return { status: child.exitCode, stdout, stderr, cpuMs: user + system, wallMs, peakMegabytes };
}
