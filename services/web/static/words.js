// Finding words in a post's text. Places count code points, as the API does.

import { all } from "./site.js";

const length = (text) => [...text].length;

// The text as it was posted. The page shows "&amp;" as "&", and keeps the original in `data-raw`.
function raw(copy) {
  for (const span of all("[data-raw]", copy)) span.replaceWith(span.textContent && JSON.parse(span.dataset.raw));
  return copy.textContent;
}

function rawUpTo(text, node, offset) {
  const range = new Range();
  range.selectNodeContents(text);
  const side = range.comparePoint(node, offset);
  if (side < 0) return "";
  if (side === 0) range.setEnd(node, offset);
  return raw(range.cloneContents());
}

// What is selected in a post's text element, without the spaces around it, or null.
export function selectedIn(text) {
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || !range.intersectsNode(text)) return null;
  const before = rawUpTo(text, range.startContainer, range.startOffset);
  const chosen = rawUpTo(text, range.endContainer, range.endOffset).slice(before.length);
  const words = chosen.trim();
  const start = length(before) + chosen.indexOf(words);
  return words ? { start, end: start + length(words), words: words.replace(/\s+/g, " ") } : null;
}

// Where some typed words stand, as whole words: "ER" is not in "there". A place that is not `taken` comes first.
export function locate(text, words, taken) {
  const posted = raw(text.cloneNode(true));
  const pattern = words.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+")
    .replace(/&(?!#?\w+;)/g, "&(?:amp;)?").replace(/['’]/g, "(?:['’]|&#0?39;|&apos;)");
  if (!pattern) return null;
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "giu");
  let first = null;
  for (const match of posted.matchAll(whole)) {
    const start = length(posted.slice(0, match.index));
    const span = { start, end: start + length(match[0]) };
    if (!taken(span)) return span;
    first ??= span;
  }
  return first;
}

// The words at a place, with a few on each side.
export function around(text, { start, end }) {
  const posted = [...raw(text.cloneNode(true))];
  return [[Math.max(0, start - 40), start], [start, end], [end, end + 40]].map((ends) => posted.slice(...ends).join(""));
}
