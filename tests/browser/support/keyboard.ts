import type { Page } from "@playwright/test";

const MAX_TAB_STOPS = 400;

/** Tabs once round the page or its dialog, and lists what someone with no mouse would miss. */
export async function keyboardFaults(page: Page): Promise<string[]> {
  const walk = await page.evaluateHandle(() => ({
    reached: new Set<Element>(),
    faults: [] as string[],
    describe: (it: Element) => it.outerHTML.slice(0, 120),
  }));
  for (let stops = 0, isRound = false; !isRound && stops < MAX_TAB_STOPS; stops++) {
    await page.keyboard.press("Tab");
    isRound = await walk.evaluate(({ reached, faults, describe }) => {
      const focused = document.activeElement;
      if (!focused || focused === document.body) return false;
      if (reached.has(focused)) return true;
      reached.add(focused);
      // A file input is hidden inside the label that looks like its button.
      const shown = focused.closest(".button") ?? focused;
      const { top, bottom, left, right } = shown.getBoundingClientRect();
      const isInView = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
      if (!isInView || getComputedStyle(shown).outlineStyle === "none") {
        faults.push(`focus does not show: ${describe(focused)}`);
      }
      return false;
    });
  }
  return walk.evaluate(({ reached, faults, describe }) => {
    const scope = document.querySelector("dialog[open]") ?? document.body;
    const native = "a[href], button, input, select, textarea, summary";
    // Arrow keys move within a radio group, a tree or a list, which is one stop.
    const groupOf = (it: Element) =>
      it.closest(":has(> label > [type=radio]), [role=tree], [role=listbox]");
    const standsFor = (it: Element) =>
      groupOf(it) ?? it.closest(`${native}, label, [tabindex="0"]`);
    const isMissed = (it: Element) =>
      (it.matches(native) || getComputedStyle(it).cursor === "pointer") &&
      it.checkVisibility({ visibilityProperty: true }) &&
      !it.closest(":disabled") &&
      ![...reached].some((stop) => standsFor(it)?.contains(stop));
    const missed = [...scope.querySelectorAll("*")].filter(isMissed);
    return [...faults, ...missed.map((it) => `no key leads to: ${describe(it)}`)];
  });
}
