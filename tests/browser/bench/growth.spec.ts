// Benchmarks, not tests: they print figures, and fail only if the work was not done.
import type { Page } from "@playwright/test";
import { record, records, upload } from "../support/data";
import { generateUnshared, history, scaled } from "../support/generate";
import {
  residentMegabytes,
  stopWatchingRequests,
  watchLongTasks,
  watchStolenTime,
} from "../support/measure";
import { expect, test } from "../support/studio";

let stolenPercent: () => number;
test.beforeEach(() => {
  stolenPercent = watchStolenTime();
});
test.afterEach(() => console.log({ stolenPercent: stolenPercent() }));

/**
 * From `act` until an element that matches `selector` holds `text` and has been painted. It does
 * not look by role, since on a large page that would itself be a long task.
 */
async function measure(page: Page, act: () => Promise<unknown>, selector: string, text = "") {
  const [longestTask, start] = [await watchLongTasks(page), performance.now()];
  await act();
  await page.waitForFunction(
    ([selector, text]) =>
      [...document.querySelectorAll(selector)].some((it) => it.textContent?.includes(text)),
    [selector, text],
    { polling: 10, timeout: 0 },
  );
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const shownMs = Math.round(performance.now() - start);
  // Work that is put off until after the paint counts too.
  await page.waitForTimeout(1000);
  return { shownMs, longestTaskMs: await longestTask() };
}

const visit = (page: Page, hash: string) => () => page.evaluate((it) => location.assign(it), hash);

test("unshared records: loading, both trees and the table of runs", async ({
  studio,
  site,
  page,
  browser,
}) => {
  const count = scaled(10_830);
  site.files.set("data.json", generateUnshared(count).data);
  await stopWatchingRequests(page);
  await studio.open();
  await expect(studio.rows.first()).toBeVisible();
  for (const [name, hash, selector, text] of [
    ["loading", "#/open?data=data.json", "[role=option]", "order 000000"],
    ["apiTree", "#/api-tree", "[role=treeitem]", "APIs"],
    ["featureTree", "#/feature-tree", "[role=treeitem]", "Basic"],
    ["runs", "#/runs", "tbody th", `${count.toLocaleString("en")} of`],
  ]) {
    const figures = await measure(page, visit(page, hash), selector, text);
    // One page does all four, so each peak includes the steps before it.
    console.log(name, { ...figures, peakMegabytes: await residentMegabytes(browser) });
  }
});

for (const [size, bytes] of Object.entries({ "100 KB": 1e5, "1 MB": 1e6 })) {
  test(`an imported reply that repeats one call for ${size}`, async ({ studio, page, browser }) => {
    const call = "find_stop(line=1)";
    const calls = Array(scaled(bytes / `${call}, `.length, 2)).fill(call);
    const file = upload("model.jsonl", JSON.stringify({ predict: `Tram:[${calls.join(", ")}]` }));
    await studio.load(records(1));
    await studio.goTo("Runs");
    const input = page.getByLabel("Import replies");
    await expect(input).toBeAttached();
    const act = () => input.setInputFiles(file);
    const figures = await measure(page, act, "[aria-label=Result]", "find_stop");
    console.log({
      calls: calls.length,
      ...figures,
      peakMegabytes: await residentMegabytes(browser),
    });
  });
}

test("a profile with a long history: Samples, the playground and an edit", async ({
  studio,
  page,
}) => {
  const items = scaled(2000);
  const properties = { line: { type: "integer" }, address: { type: "string" } };
  await studio.load([
    record(1),
    record(2, {
      user_profile: {
        basic_features: { name: "Ben", address: "4 Quay Street" },
        user_history: { transport: history(items, ["Tram", "Bus"]) },
      },
      tools: [{ name: "find_stop", parameters: { properties, required: ["line", "address"] } }],
    }),
  ]);
  await expect(studio.rows).toHaveCount(2);
  const open = () => studio.rows.last().click();
  console.log("samples", { items, ...(await measure(page, open, ".history-items li")) });

  const call = '[aria-label="Tool call"]';
  const play = () => page.locator('.sample-heading a[href$="sample=2"]').click();
  console.log("playground", await measure(page, play, call, "4 Quay Street"));

  await page.getByRole("textbox", { name: "address", exact: true }).selectText();
  const edit = () => page.keyboard.insertText("9 New Road");
  console.log("edit", await measure(page, edit, call, "9 New Road"));
});

test("a grid of 10,000 samples by 20 runs", async ({ studio, page }) => {
  const count = scaled(10_000);
  const run = (_: unknown, model: number) => {
    const line = (_: unknown, index: number) => {
      const stop = (index * 7919 + model * index) % 40 < 14 + model ? index + 1 : 0;
      return JSON.stringify({ predict: `Tram:[find_stop(line=${stop})]` });
    };
    return upload(`model${model}.jsonl`, Array.from({ length: count }, line).join("\n"));
  };
  await studio.load(records(count).map((it, index) => ({ ...it, user_id: `user${index % 80}` })));
  await studio.goTo("Runs");
  await page.getByLabel("Import replies").setInputFiles(Array.from({ length: 20 }, run));
  await page.locator(".run-table tbody tr").nth(20).waitFor({ timeout: 0 });
  // The baseline is worked out meanwhile.
  await expect(page.locator(".run-table")).not.toContainText("running", { timeout: 300_000 });
  const step = (hash: string, selector: string, text = "") =>
    measure(page, visit(page, page.url().replace(/&.*/, "") + hash), selector, text);
  const open = await step("&tab=grid", ".cells .wrong");
  const group = await step("&tab=grid&group=user", ".row-group", "Ada");
  const scrollFramesPerSecond = await page.getByRole("listbox").evaluate(async (list) => {
    const start = performance.now();
    for (let frame = 0; frame < 120; frame++) {
      list.scrollTop += 90;
      await new Promise(requestAnimationFrame);
    }
    return Math.round(120_000 / (performance.now() - start));
  });
  const row = await step("&tab=grid&group=user&sample=77", "article", "line 77 ");
  const suspects = await step("&tab=suspects", "main", "most of these runs");
  const paper = await step("&tab=paper", ".paper-table td");
  console.log({ open, group, scrollFramesPerSecond, row, suspects, paper });
});
