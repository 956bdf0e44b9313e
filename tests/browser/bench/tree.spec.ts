// A benchmark, not a test: it prints times and never fails on them.
import { record } from "../support/data";
import { expect, test } from "../support/studio";

const ROUNDS = 9;
const FRAMES = 120;

for (const scenarios of [5, 50]) {
  test(`a fully open tree of ${scenarios} scenarios, 3 platforms and 24 APIs`, async ({
    studio,
    page,
  }) => {
    const things = ["order", "account", "review"];
    const tools = Array.from({ length: 24 }, (_, index) => ({
      name: `action${index}_${things[index % 3]}`,
    }));
    const records = Array.from({ length: scenarios }, (_, index) => {
      const platforms = ["A", "B", "C"].map((letter) => `Platform ${letter}${index}`);
      return record(index, {
        scenario: `Scenario ${index}`,
        tools,
        platforms,
        answer: [platforms[0], []],
      });
    });
    await studio.load(records);
    await studio.goTo("API tree");
    await expect(page.getByRole("treeitem").first()).toBeVisible();

    const result = await page.evaluate(
      async ([rounds, frames]) => {
        const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const rest = () => new Promise((done) => setTimeout(done, 700));
        const press = (name: string) =>
          [...document.querySelectorAll("button")].find((it) => it.textContent === name)?.click();
        const tree = document.querySelector("[role=tree]") as HTMLElement;
        const timed = async (act: () => void) => {
          await rest();
          const start = performance.now();
          act();
          await painted();
          return Math.round(performance.now() - start);
        };
        const rate = async (act: (frame: number) => void) => {
          await rest();
          const start = performance.now();
          for (let frame = 0; frame < frames; frame++) {
            act(frame);
            await new Promise(requestAnimationFrame);
          }
          return Math.round((1000 * frames) / (performance.now() - start));
        };
        const at = { clientX: 500, clientY: 500, bubbles: true, cancelable: true, buttons: 1 };
        const pan = () => {
          tree.dispatchEvent(new PointerEvent("pointerdown", at));
          return rate((frame) =>
            tree.dispatchEvent(
              new PointerEvent("pointermove", { ...at, clientY: 500 + 3 * frame }),
            ),
          );
        };

        const opening: number[] = [];
        for (let round = 0; round < rounds; round++) {
          await timed(() => press("Collapse all"));
          opening.push(await timed(() => press("Expand all")));
        }
        opening.sort((a, b) => a - b);
        const nodesInPage = tree.querySelectorAll("[role=treeitem]").length;
        const panFpsClose = await pan();
        await timed(() => press("Fit to screen"));
        const panFpsFitted = await pan();
        const zoomFps = await rate((frame) =>
          tree.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: frame < 90 ? -20 : 20 })),
        );
        const key = () =>
          tree.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
        return {
          nodesInPage,
          openMedianMs: opening[Math.floor(rounds / 2)],
          openSlowestMs: opening[rounds - 1],
          panFpsFitted,
          zoomFps,
          keyMs: await timed(key),
          panFpsClose,
        };
      },
      [ROUNDS, FRAMES],
    );
    console.log(result);
  });
}
