// A benchmark, not a test: it prints times and never fails on them.
import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { record } from "../support/data";
import { expect, test } from "../support/studio";

const TOOLS = 72;
const EDITS = 60;

/** Milliseconds from each input event until the frame that shows it has been painted. */
function timeEdits(box: Locator): Promise<number[]> {
  return box.evaluate(async (element: HTMLTextAreaElement, edits) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const [text, times] = [element.value, [] as number[]];
    for (let edit = 0; edit < edits; edit++) {
      await painted();
      const start = performance.now();
      element.value = `${text} ${edit}`;
      element.dispatchEvent(new Event("input", { bubbles: true }));
      await painted();
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
  }, EDITS);
}

test(`edit to repaint with ${TOOLS} tools`, async ({ studio, page }) => {
  const demo = JSON.parse(
    readFileSync(new URL("../../../public/demo.json", import.meta.url), "utf8"),
  );
  const real = demo.scenarios.flatMap((scenario: { tools: object[] }) => scenario.tools);
  const tools = Array.from({ length: TOOLS }, (_, index) => {
    const tool = real[index % real.length].function;
    return { ...tool, name: index < real.length ? tool.name : `${tool.name}_again` };
  });
  const { basic_features, user_history } = demo.people[0];
  const [{ platforms }, { query }] = [demo.scenarios[0], demo.samples[0]];
  await studio.load([
    record(1, { tools, platforms, query, user_profile: { basic_features, user_history } }),
  ]);
  await studio.goTo("Playground");
  for (const name of ["work_address", "Query"]) {
    const times = await timeEdits(page.getByRole("textbox", { name, exact: true }));
    const [median, slowest] = [times[EDITS / 2], times[EDITS - 1]].map((it) => it.toFixed(1));
    console.log(`${name}: median ${median} ms, slowest ${slowest} ms of ${EDITS} edits`);
  }
  await expect(studio.region("Tool call")).toContainText(`Port Alder ${EDITS - 1}`);
});

test("key press to answer with the built-in reader", async ({ studio, page }) => {
  await studio.open("");
  await expect(studio.region("Tool call")).toContainText("built-in");
  const box = page.getByRole("textbox", { name: "Query", exact: true });
  await box.fill("Could you book me a hotel in Vienna and find a flight there on the 3rd? Nights:");
  const times = await timeEdits(box);
  console.log({ medianMs: times[EDITS / 2], slowestMs: times[EDITS - 1] });
  await expect(studio.region("Tool call")).toContainText("book_hotel");
});
