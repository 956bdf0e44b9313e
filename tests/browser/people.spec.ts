import type { Browser } from "@playwright/test";
import { record } from "./support/data";
import { call, copyLink, field } from "./support/playground";
import { expect, Studio, test } from "./support/studio";

const people = (studio: Studio) =>
  studio.page.getByRole("group", { name: "People" }).locator(".person");

async function makePerson(studio: Studio, name: string): Promise<void> {
  await studio.button("+ New person").click();
  await field(studio.page, "name").pressSequentially(name);
  await field(studio.page, "home_address").fill(`1 ${name} Road`);
}

async function elsewhere(browser: Browser, { site }: Studio): Promise<Studio> {
  const other = new Studio(await browser.newPage(), site);
  await other.open("");
  return other;
}

test.beforeEach(({ studio }) => studio.open(""));

test("two tabs keep each other's people and edits", async ({ studio, page, context, site }) => {
  const second = new Studio(await context.newPage(), site);
  await second.open("");
  await field(page, "phone").fill("555-0001");
  await expect(field(second.page, "phone")).toHaveValue("555-0001");
  await field(second.page, "work_address").fill("2 Tab Street");
  await expect(call(studio)).toContainText(/2 Tab Street.*555-0001/);
  await makePerson(studio, "Ana");
  await makePerson(second, "Ben");
  await page.reload();
  await expect(people(studio).nth(12)).toHaveText("Ana");
  await studio.button("Ben").click();
  await expect(call(studio)).toContainText("1 Ben Road");
});

test("a new person needs no saving, and is whole with another dataset", async ({
  studio,
  page,
}) => {
  await makePerson(studio, "Robin");
  await studio.load([record(1)]);
  await studio.goTo("Playground");
  await studio.button("Robin").click();
  await expect(field(page, "home_address")).toHaveValue("1 Robin Road");
});

test("Back leaves no ghost", async ({ studio, page }) => {
  await studio.button("+ New person").click();
  await expect(people(studio)).toHaveCount(13);
  await page.goBack();
  await expect(people(studio)).toHaveCount(12);
  await makePerson(studio, "Robin");
  await studio.button("Dev").click();
  await studio.button("Robin").click();
  await studio.button("Delete Robin").click();
  await page.getByRole("button", { name: "Delete this person?" }).click();
  await page.goBack();
  await page.goBack();
  await expect(studio.main).toContainText("not in this browser");
  await expect(people(studio)).toHaveCount(12);
});

test("a link to unedited Mara shows her so where she was edited", async ({
  studio,
  page,
  browser,
}) => {
  const other = await elsewhere(browser, studio);
  await field(other.page, "phone").fill("555-0999");
  await expect(page).toHaveURL(/edits=/);
  for (const link of [page.url(), await copyLink(studio)]) {
    await other.page.goto(link);
    await expect(call(other)).toContainText("555-0142");
    await other.button("Show my version").click();
    await expect(call(other)).toContainText("555-0999");
  }
  await other.page.goBack();
  await field(other.page, "phone").press("End");
  await field(other.page, "phone").pressSequentially("77");
  await expect(other.region("Profile")).toContainText("Mara Lindqvist (2)");
  await expect(call(other)).toContainText("555-014277");
  await other.page.getByTitle("Mara Lindqvist", { exact: true }).click();
  await expect(call(other)).toContainText("555-0999");
  await other.page.close();
});

test("the address bar carries a person of your own, and Back shows their latest", async ({
  studio,
  page,
  browser,
}) => {
  await makePerson(studio, "Robin");
  await expect(call(studio)).toContainText("1 Robin Road");
  const other = await elsewhere(browser, studio);
  await other.page.goto(page.url());
  await expect(call(other)).toContainText("1 Robin Road");
  await expect(other.button("Robin")).toHaveAttribute("aria-pressed", "true");
  await other.page.close();

  await studio.button("Dev").click();
  await studio.button("Robin").click();
  await field(page, "home_address").fill("2 Later Lane");
  await page.goBack();
  await page.goBack();
  await expect(call(studio)).toContainText("2 Later Lane");
});

test("on a phone, the chosen person and New person are in view", async ({ studio, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await studio.open("#/playground?person=Samira+Haddad");
  await expect(studio.button("Samira")).toBeInViewport({ ratio: 1 });
  await expect(studio.button("+ New person")).toBeInViewport({ ratio: 1 });
});
