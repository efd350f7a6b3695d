// Reviewing posts by keyboard. Every change goes through the API; the server then renders the post again.

import { call, element, isShortcut, openDialog, toast } from "./site.js";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const stops = () => all(".post .mentions > [tabindex]");
let saving = false;

// The post and the reaction that an element belongs to.
function subjectOf(target) {
  const card = target.closest(".post[data-post]");
  if (!card) return null;
  const post = JSON.parse(card.dataset.post);
  const row = target.closest(".mention") ?? card.querySelector(".mention.current");
  return { card, post, mention: row && post.reactions[row.dataset.index] };
}

function focusOn(stop) {
  stop?.focus({ preventScroll: true });
  stop?.closest(".post").scrollIntoView({ block: "nearest" });
  stop?.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const rows = stops();
  const at = rows.findIndex((row) => row.classList.contains("current"));
  if (at === rows.length - 1 && step > 0) document.querySelector("[rel=next]")?.focus();
  else focusOn(rows[Math.max(0, at + step)]);
}

async function redraw({ card, post }, start, advance) {
  const response = await fetch(`/posts/${post.key}/card`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector(".post");
  if (!fresh) return card.remove();
  card.replaceWith(fresh);
  const here = fresh.querySelector(`.mention[data-start="${start}"]`) ?? fresh.querySelector("li");
  const later = stops().slice(stops().indexOf(here) + 1);
  const waiting = later.find((row) => "open" in row.dataset) ?? later[0];
  focusOn((advance && waiting) || here);
}

// Send a change. A mistake stays in its dialog to be corrected; a conflict shows the post as it now is.
async function save(subject, route, body, done, advance = false) {
  if (saving) return;
  saving = true;
  subject.card.ariaBusy = "true";
  const dialog = document.querySelector("dialog[open]");
  const start = body.start ?? subject.mention?.start;
  try {
    await call(`/api/posts/${subject.post.key}/${route}`, { version: subject.post.version, ...body });
    dialog?.close();
    if (route === "mute") return location.reload(); // the author's other posts change too
    await redraw(subject, start, advance);
    toast(done);
  } catch (error) {
    if ([404, 409, 410].includes(error.status)) {
      dialog?.close();
      await redraw(subject, start, false);
    }
    if (dialog?.open) dialog.querySelector("[data-error]").textContent = error.message;
    else toast(error.message, true);
  } finally {
    subject.card.ariaBusy = null;
    saving = false;
  }
}

function decide(subject, changes, done) {
  const { start, end } = subject.mention;
  return save(subject, "decisions", { start, end, ...changes }, done, true);
}

function ask(id, subject, submit) {
  const dialog = openDialog(id);
  const form = dialog.querySelector("form");
  const quote = form.querySelector("[data-quote]");
  if (quote) quote.textContent = `“${subject.mention.text ?? subject.mention.concept}”`;
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(form.elements, event.submitter?.value);
  };
  return form;
}

// A list of concepts to choose from: the suggestions, or what a search finds.
function conceptPicker(form, suggest) {
  const list = form.querySelector(".choices");
  let latest = 0;
  const fill = async () => {
    const turn = ++latest;
    const words = form.elements.search.value.trim();
    list.replaceChildren(); // so that Enter cannot choose from an earlier list
    const finding = words ? call(`/api/concepts?q=${encodeURIComponent(words)}`) : suggest();
    const concepts = await Promise.resolve(finding).catch(() => []);
    if (turn !== latest) return;
    for (const { concept_id, concept, confidence } of concepts) {
      const chance = element("small", {}, confidence ? `${Math.round(100 * confidence)}%` : concept_id);
      list.append(element("button", { value: concept_id }, concept, chance));
    }
    if (words && !concepts.length) list.append(element("p", { className: "quiet" }, "No concept has that name."));
  };
  form.oninput = fill;
  fill();
}

// Where some words stand in a post, in code points. A place that is not yet a reaction comes first.
function locate(post, words) {
  const pattern = words.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]"));
  const spans = [...post.text.matchAll(new RegExp(pattern.join("\\s+"), "giu"))].map((match) => {
    const start = [...post.text.slice(0, match.index)].length;
    return { start, end: start + [...match[0]].length };
  });
  return spans.find((span) => !post.reactions.some((r) => r.start < span.end && span.start < r.end)) ?? spans[0];
}

const actions = {
  confirm: (subject) => decide(subject, {}, "Confirmed"),

  reject(subject) {
    ask("reject", subject, ({ note }, reason) => {
      decide(subject, { verdict: "rejected", reason, note: note.value }, "Rejected");
    });
  },

  recode(subject) {
    const form = ask("recode", subject, (_, concept) => concept && decide(subject, { concept }, "Recoded"));
    const { candidates, concept_id } = subject.mention;
    conceptPicker(form, () => candidates.filter((candidate) => candidate.concept_id !== concept_id));
  },

  drug(subject) {
    const form = ask("drug", subject, ({ other }) => {
      const drugs = [...all(":checked", form).map((box) => box.value), other.value.trim()].filter(Boolean);
      decide(subject, { drugs }, "Drug changed");
    });
    const { post, mention } = subject;
    const names = new Set([...post.drugs.map((drug) => drug.name), post.assumed_drug, ...mention.drugs]);
    const boxes = [...names].filter(Boolean).map((value) => {
      const box = element("input", { type: "checkbox", value, checked: mention.drugs.includes(value) });
      return element("label", { className: "check" }, box, value);
    });
    form.querySelector("[data-drugs]").replaceChildren(...boxes);
    form.querySelector("input").focus();
  },

  add(subject) {
    const selected = subject.card.contains(getSelection().anchorNode) ? String(getSelection()) : "";
    const form = ask("add", subject, ({ words }, concept) => {
      const span = words.value.trim() && locate(subject.post, words.value);
      if (!span) form.querySelector("[data-error]").textContent = "Those words are not in the post.";
      else if (concept) save(subject, "decisions", { ...span, concept }, "Reaction added");
    });
    form.querySelector(".text").textContent = subject.post.text;
    form.elements.words.value = selected.replace(/\s+/g, " ").trim();
    conceptPicker(form, async () => {
      const words = form.elements.words.value.trim();
      return words ? (await call("/api/normalise", { phrases: [words] }))[0].candidates : [];
    });
  },

  details(subject) {
    const form = ask("details", subject, ({ dose, onset, outcome }) => {
      save(subject, "details", { dose: dose.value, onset: onset.value, outcome: outcome.value }, "Details saved");
    });
    for (const [name, value] of Object.entries(subject.post.details)) form.elements[name].value = value ?? "";
  },

  mute(subject) {
    const muted = !subject.post.muted;
    ask(muted ? "mute" : "unmute", subject, ({ note }) => save(subject, "mute", { muted, note: note.value }));
  },
};

function run(action, target) {
  const subject = subjectOf(target);
  if (subject && !saving) actions[action](subject);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) run(button.dataset.action, button);
});

document.addEventListener("focusin", ({ target }) => {
  const card = target.closest(".post[data-post]");
  const row = target.closest(".mentions > li") ?? card?.querySelector("li.current") ?? card?.querySelector("li");
  if (!card || !row) return;
  for (const old of all(".current")) old.classList.remove("current");
  for (const one of [row, ...all(`mark[data-index="${row.dataset.index}"]`, card)]) one.classList.add("current");
});

function dialogKey(dialog, event) {
  const choices = all("input:not([name=note]), .choices button", dialog);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const numbered = isShortcut(event) && all("[data-key]", dialog).find((one) => one.dataset.key === event.key);
  if (step) choices[choices.indexOf(event.target) + step]?.focus();
  else if (numbered) numbered.click();
  else if (event.key === "Enter" && dialog.id === "reject" && event.target.name === "note") choices[0].focus();
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  const dialog = document.querySelector("dialog[open]");
  if (dialog) return dialogKey(dialog, event);
  if (!isShortcut(event)) return;
  const card = event.target.closest(".post[data-post]");
  // A letter presses the button that shows it, so it does nothing where that button is absent.
  const buttons = card ? all(".current [data-key], .words [data-key]", card) : [];
  const button = buttons.find((one) => one.dataset.key === event.key);
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (event.key === "?") openDialog("keys");
  else if (button && !event.repeat) button.click();
  else return;
  event.preventDefault();
});

// A search answers after reading a stretch of the posts. If it has found nothing yet, carry on.
const further = document.querySelector("[data-continue]");
if (further) location.replace(further.href);
