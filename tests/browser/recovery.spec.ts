import { records, upload } from "./support/data";
import { expect, Studio, test } from "./support/studio";

/** A module whose start function traps, as a Rust panic does. */
const TRAP = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 8, 1, 0, 10, 5, 1, 3, 0, 0, 11,
];

test("a panic shows the way back, and stored work is still there", async ({ page, site }) => {
  const studio = new Studio(page, site);
  await studio.load(records(2));
  await page.evaluate(
    (bytes) =>
      void setTimeout(
        () => new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes))),
      ),
    TRAP,
  );
  await expect(studio.dialog).toContainText("PTool Studio has stopped");
  await studio.button("Start over").click();
  await expect(studio.region("Tool call")).toContainText("place_order");
  await studio.openDatasets();
  await expect(studio.dialog).toContainText("part1");
});

test("a part or a worker that does not load says so", async ({ studio, page, context }) => {
  await studio.open();
  await context.route(/worker_loader|trees\.wasm/, (route) => route.abort());
  await studio.goTo("API tree");
  await expect(studio.main).toContainText("This part of the app did not load");
  await studio.pick([upload("data.json", records(1))]);
  await expect(page.getByRole("alert")).toContainText(
    "the file reader did not start. Reload the page",
  );
});

test("a worker that traps while it reads says so", async ({ studio, page, context }) => {
  const trap = `new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.of(${TRAP})))`;
  await context.route(/worker_loader/, async (route) => {
    const loader = await (await route.fetch()).text();
    const body = `Uint8Array.prototype.subarray = ((whole) => function (...range) {
      if (this.buffer.byteLength === 4321) ${trap};
      return whole.apply(this, range);
    })(Uint8Array.prototype.subarray); ${loader}`;
    await route.fulfill({ body, contentType: "text/javascript" });
  });
  await studio.open();
  await studio.pick([upload("data.json", "[".padEnd(4321))]);
  await expect(page.getByRole("alert")).toContainText(/the file reader stopped.*Reload the page/);
});

test("the content security policy stops a script that gets into the page", async ({
  studio,
  page,
}) => {
  await studio.open();
  const blocked = await page.evaluate(
    () =>
      new Promise((done) => {
        addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
        document.body.append(Object.assign(document.createElement("script"), { text: "1" }));
      }),
  );
  expect(blocked).toBe("script-src-elem");
});
