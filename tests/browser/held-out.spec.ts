import { readFileSync } from "node:fs";
import { call, field } from "./support/playground";
import { expect, test } from "./support/studio";

const MARK = /\[(\w+) ([^\]]+)\]/g;

// It reports counts and never a request, so that a failure does not spend the set.
test("requests that the reader never saw meet its targets", async ({ studio, page }) => {
  test.slow();
  const file = readFileSync(new URL("../requests/held-out.tsv", import.meta.url), "utf8");
  const lines = file.trimEnd().split("\n");
  await studio.open("");
  await expect(call(studio)).toContainText("built-in");

  const counts = { requests: lines.length, right: 0, wrongCalls: 0, values: 0, found: 0 };
  for (const line of lines) {
    const [expected, marked] = line.split("\t");
    await field(page, "Query").fill(marked.replace(MARK, "$2"));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const called = (await call(studio).locator(".function").allTextContents()).join() || "-";
    const given = await call(studio)
      .locator(".traced-arguments li:has(.argument-value code)")
      .evaluateAll((rows) =>
        rows.map((row) =>
          ["name", "value", "reason"].map(
            (part) => row.querySelector(`.argument-${part}`)?.textContent?.toLowerCase() ?? "",
          ),
        ),
      );
    // A value may be converted, as "7pm" is, so its reason may show the words instead.
    const gives = ([, parameter, words]: string[]) =>
      given.some(
        ([name, value, reason]) =>
          name === parameter &&
          (reason.includes(`“${words.toLowerCase()}”`) ||
            value.includes(`'${words.toLowerCase()}'`)),
      );
    const marks = [...marked.matchAll(MARK)];
    counts.values += marks.length;
    if (called === expected) {
      counts.right += 1;
      counts.found += marks.filter(gives).length;
    } else if (called !== "-") {
      counts.wrongCalls += 1;
    }
  }
  console.log(counts);
  expect(counts.right / counts.requests).toBeGreaterThanOrEqual(0.85);
  expect(counts.wrongCalls / counts.requests).toBeLessThanOrEqual(0.06);
  expect(counts.found / counts.values).toBeGreaterThanOrEqual(0.8);
});
