// Buttons that name their action in data-do, the keys that press them, and moving through a list of items.

import { all, isShortcut } from "../site.js";

// A key presses the button that shows it, so it does nothing where that button is hidden or absent.
export function listen(actions) {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-do]");
    if (button) actions[button.dataset.do](button, event);
  });
  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const dialog = all("dialog[open]").at(-1);
    const item = event.target.closest(".item");
    const inReach = (one) => one.closest("dialog, .item") === (dialog ?? (one.closest(".item") ? item : null));
    const shown = (one) => getComputedStyle(one).visibility === "visible";
    const button = all("[data-press]").find((one) => one.dataset.press === event.key && inReach(one) && shown(one));
    if (button) event.repeat || button.click();
    else if (!dialog && Object.hasOwn(actions, event.key)) actions[event.key](event);
    else return;
    event.preventDefault();
  });
}

export function focusOn(item, scroll = true) {
  item?.focus({ preventScroll: true });
  if (scroll) item?.scrollIntoView({ block: "nearest" });
}

// A long post scrolls inside its card, and starts at the words that matter most.
export function showMarks(item) {
  const text = item.querySelector(".text");
  const mark = ["mark.serious", "mark:not(.drug, .excluded)", "mark.excluded"].map((one) => text?.querySelector(one)).find(Boolean);
  if (mark) text.scrollTop = mark.offsetTop - text.clientHeight / 2;
}
all(".item").forEach(showMarks);

export function move(step) {
  const items = all(".item");
  const at = items.indexOf(document.activeElement.closest(".item"));
  const onPager = document.activeElement.matches("[rel=next]");
  if (step > 0 && (onPager || at === items.length - 1)) document.querySelector("[rel=next]")?.focus();
  else focusOn(onPager ? items.at(-1) : items[Math.max(0, at + step)]);
}

// After a tap nothing scrolls, or the next tap would land on another post.
let byKeyboard = true;
addEventListener("keydown", () => (byKeyboard = true), true);
addEventListener("pointerdown", () => (byKeyboard = false), true);

export function advance(item, waits) {
  const items = all(".item");
  const next = items.slice(items.indexOf(item) + 1).find(waits);
  focusOn(next ?? item, byKeyboard);
}
