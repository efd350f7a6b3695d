// Moving among the posts on a page. A reaction's keys work only while its row has the focus.

import { all, load } from "./site.js";

const CARD = ".post[data-post]";
const rowsOf = (root) => all(`${CARD} .mention[tabindex]`, root);

// The post and the reaction that an element belongs to.
export function subjectOf(target) {
  const card = target.closest(CARD);
  const post = JSON.parse(card.dataset.post);
  const row = target.closest(".mention");
  return { id: card.id, card, post, mention: row && post.reactions[row.dataset.index] };
}

// Bring a row into view together with its words, which may be far down a long post.
export function focusOn(stop) {
  if (!stop) return;
  stop.focus({ preventScroll: true });
  const card = stop.closest(CARD);
  if (stop === card) return;
  card.scrollIntoView({ block: "nearest" });
  stop.scrollIntoView({ block: "nearest" });
  card.querySelector("mark.current")?.scrollIntoView({ block: "nearest" });
}

export function move(step) {
  const rows = rowsOf(document);
  const active = document.activeElement;
  let at = rows.findIndex((row) => row.classList.contains("current"));
  if (at < 0) at = rows.indexOf(active.closest(CARD)?.querySelector(".mention")) - (step > 0 && active.closest(CARD) ? 1 : 0);
  else if (step < 0 && !rows[at].contains(active)) at += 1;
  if (at === rows.length - 1 && step > 0) document.querySelector("[rel=next]")?.focus();
  else focusOn(rows[Math.max(0, at + step)]);
}

// Go to what waits next in this post or the one after. With none, rest on the post, where `c` does nothing.
export function advance(row) {
  const card = row.closest(CARD);
  const waiting = card.closest("[data-waiting]")?.dataset.waiting ?? "[data-open]";
  const near = [card, card.nextElementSibling].filter(Boolean).flatMap(rowsOf);
  const next = near.slice(near.indexOf(row) + 1).find((one) => one.matches(waiting));
  row.focus({ preventScroll: true });
  focusOn(next ?? card);
}

// Show a post as it now is, and return the row that starts at `start`, or else the card. Null if it has gone.
export async function redraw(id, start) {
  const card = document.getElementById(id);
  const { key, first } = JSON.parse(card.dataset.post);
  const { status, page } = await load(`/posts/${key}/card?first=${first}&role=${card.dataset.role}`);
  const fresh = page.querySelector(CARD);
  if (!fresh && status >= 500) throw new Error("The post could not be shown again. Reload to see what was saved.");
  const read = card.querySelector(".text")?.scrollTop;
  card.replaceWith(fresh ?? "");
  fresh?.querySelector(".text")?.scrollTo(0, read);
  return fresh && (fresh.querySelector(`.mention[data-start="${start}"]`) ?? fresh);
}

document.addEventListener("focusin", ({ target }) => {
  const card = target.closest(CARD);
  const row = target.closest(".mention");
  if (!card || (!row && card.querySelector(".current"))) return;
  for (const old of all(".current")) old.classList.remove("current");
  const marks = row ? all(`mark[data-index="${row.dataset.index}"]`, card) : [];
  for (const one of row ? [row, ...marks] : []) one.classList.add("current");
  const text = card.querySelector(".text");
  if (marks.length) text.scrollTop = marks[0].offsetTop - text.clientHeight / 2;
  // For Back. A reviewed post will have left the queue by then, so the posts after it are noted too.
  const cards = all(CARD).map((one) => one.id);
  history.replaceState({ place: [row?.id, ...cards.slice(cards.indexOf(card.id))] }, "");
});

document.addEventListener("click", ({ target }) => {
  const mark = target.closest(`${CARD} mark[data-index]`);
  if (mark && getSelection().isCollapsed) focusOn(rowsOf(mark.closest(CARD))[mark.dataset.index]);
});

// A sample's address names its posts, so that Back and a reload give the same ones.
const sample = document.querySelector("[data-address]");
if (sample) history.replaceState(history.state, "", sample.dataset.address);

const place = history.state?.place?.map((id) => document.getElementById(id)).find(Boolean);
if (place) {
  addEventListener("pageshow", () => {
    focusOn(place);
    place.scrollIntoView({ block: "nearest" });
  }, { once: true });
}
