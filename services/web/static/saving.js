// Saving, so that what is recorded is what was meant: one change at a time, no key lost, and no tap counted twice.

import { all, call, element, load, openDialog, toast } from "./site.js";

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 24;

let busy = false;
let held = []; // what was pressed during a save, as functions that press it again
let lastTap = null;

// Run `work`, which sends a change and redraws, and resolve to whether it succeeded. Keys and taps wait for it.
// If the thing has changed or gone, `onConflict` redraws it first, and may return words that say how.
export async function save(work, { onConflict = refresh } = {}) {
  if (busy) return false;
  busy = true;
  try {
    await work();
    return true;
  } catch (error) {
    const conflict = [404, 409, 410].includes(error.status);
    const news = conflict ? await (async () => onConflict(error))().catch(() => "") : "";
    held = []; // they were meant for what would have come next
    explain(error, conflict, typeof news === "string" ? news : "");
    return false;
  } finally {
    busy = false;
    if (lastTap) lastTap.saving = false;
    queueMicrotask(release);
  }
}

// End a save by going to `address`, or by reloading. Nothing that is pressed meanwhile acts on the old page.
export async function leave(address) {
  if (address) location.assign(address);
  else location.reload();
  await new Promise((done) => addEventListener("pagehide", done));
  held = [];
}

function release() {
  while (held.length && !busy) held.shift()();
}

// An open dialog keeps what was typed. Otherwise one opens, so that keys already on their way decide nothing.
function explain(error, conflict, news) {
  const own = all("dialog[open]").at(-1);
  const place = (own ?? openDialog("failed")).querySelector("[data-error]");
  place.replaceChildren(`${error.message.replace(/[^.?]$/, "$&.")} ${news}`);
  if (error.status === 401) {
    const href = `/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`;
    place.append(element("a", { href, target: "_blank" }, "Sign in"), " in a new tab, then try again here.");
  }
  if (!own) toast(error.message, true);
  else if (conflict) place.focus(); // where a second Enter saves nothing
  place.scrollIntoView({ block: "nearest" });
}

// Swap some parts of the page, which need ids, for the server's present ones.
let latest = 0;
export async function refresh(selector) {
  const parts = typeof selector === "string" ? selector : "[data-live]";
  if (!document.querySelector(parts)) return;
  const turn = ++latest;
  const { page } = await load(location.href, { headers: { "X-Recount": "1" } });
  if (turn !== latest) return;
  const focused = document.activeElement;
  const { top } = focused.getBoundingClientRect();
  for (const old of all(parts)) {
    const fresh = page.getElementById(old.id);
    if (fresh && !fresh.isEqualNode(old)) old.replaceWith(fresh);
  }
  // A notice that appears above must not move another button under the reviewer's finger.
  if (focused.isConnected) scrollBy(0, focused.getBoundingClientRect().top - top);
}

// A key that a script presses reaches the page's listeners, but the browser does not act on it.
function press({ key, shiftKey }) {
  const target = document.activeElement;
  if (!target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true, cancelable: true }))) return;
  const dialog = target.closest("dialog");
  const typing = typeof target.selectionStart === "number";
  if (key === "Escape") dialog?.close();
  else if (key === "Tab") {
    const stops = all("a, button, input, select, textarea", dialog ?? document).filter((one) => one.offsetParent);
    stops[stops.indexOf(target) + (shiftKey ? -1 : 1)]?.focus();
  } else if (key === "Enter" && target.matches("input")) target.form?.querySelector("button:not([type])")?.click();
  else if (!typing && (key === "Enter" || key === " ")) target.click();
  else if (typing && (key.length === 1 || key === "Backspace" || key === "Enter")) {
    const { selectionStart: from, selectionEnd: to } = target;
    const start = key === "Backspace" && from === to ? Math.max(0, from - 1) : from;
    target.setRangeText({ Backspace: "", Enter: "\n" }[key] ?? key, start, to, "end");
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") return swallow(event);
  if (!busy || event.ctrlKey || event.metaKey || event.altKey || /^(F\d+|Shift)$/.test(event.key)) return;
  if (event.target.closest("[data-keeps-typing]")) return; // a form that no save redraws
  swallow(event);
  if (!event.repeat) held.push(() => press(event));
}, true);

// The first tap of two may open a dialog or scroll the page, and the second would land on whatever came there.
addEventListener("click", (event) => {
  if (!event.isTrusted || !event.detail) return;
  const { clientX: x, clientY: y, timeStamp: at } = event;
  const soon = lastTap && (at - lastTap.at < DOUBLE_TAP_MS || (busy && lastTap.saving));
  if (soon && Math.hypot(x - lastTap.x, y - lastTap.y) < FINGER_PX) return swallow(event);
  const button = event.target.closest("button");
  lastTap = button && { x, y, at, saving: true };
  if (!button || !busy) return;
  swallow(event);
  const holder = button.closest("[id]");
  if (!holder || button.closest("dialog")) return;
  // The save may redraw the button, so it is found again by its words.
  const again = () => all("button", document.getElementById(holder.id) ?? new DocumentFragment());
  held.push(() => again().find((one) => one.textContent === button.textContent)?.click());
}, true);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  save(async () => {
    const answer = await call(form.dataset.api, Object.fromEntries(new FormData(form)));
    form.closest("dialog")?.close();
    await leave(answer?.dossier_id && `/dossiers/${answer.dossier_id}`);
  });
});
