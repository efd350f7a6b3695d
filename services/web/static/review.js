// Reviewing posts by keyboard. Every change goes through the API; the server then renders the post again.

import { advance, focusOn, move, redraw, subjectOf } from "./cards.js";
import { leave, refresh, save } from "./saving.js";
import { all, call, element, isShortcut, openDialog, toast } from "./site.js";
import { around, locate, selectedIn } from "./words.js";

const undoable = []; // this page's changes, the newest last

// Send a change. It quotes the version that the page shows now, which after a conflict is the colleague's.
function send(subject, route, body, done, { onward = false } = {}) {
  const start = body.start ?? subject.mention?.start;
  const work = async () => {
    const card = document.getElementById(subject.id);
    if (!card) throw new Error("This post has been erased.");
    const { key, version } = JSON.parse(card.dataset.post);
    card.ariaBusy = "true";
    await call(`/api/posts/${key}/${route}`, { version, ...body }).finally(() => (card.ariaBusy = null));
    document.querySelector("dialog[open]")?.close();
    if (route === "mute") return leave(); // the author's other posts change too
    const here = await redraw(subject.id, start);
    if (onward && here?.matches(".mention")) advance(here);
    else focusOn(here);
    const canUndo = ["decisions", "assessment"].includes(route);
    if (canUndo) undoable.push({ id: subject.id, mention: { start } });
    if (route === "undo") forget(subject.id);
    toast(done, false, canUndo && undoLast);
    refresh().catch(() => {}); // the next change will tell of a server that has gone
  };
  const onConflict = async () => {
    const here = await redraw(subject.id, start);
    if (!document.querySelector("dialog[open]")) focusOn(here);
    refresh().catch(() => {});
    const decided = here?.matches(".mention") && here.querySelector(".decided");
    return decided ? `It is now: ${decided.textContent.trim()}.` : "";
  };
  return save(work, { onConflict });
}

function forget(id) {
  const at = undoable.findLastIndex((change) => change.id === id);
  if (at >= 0) undoable.splice(at, 1);
}

async function undoLast() {
  const last = undoable.at(-1);
  if (!last) toast("Nothing to undo on this page");
  else if (!(await actions.undo(last))) forget(last.id);
}

function decide(subject, changes, done) {
  const { start, end } = subject.mention;
  return send(subject, "decisions", { start, end, ...changes }, done, { onward: true });
}

function ask(id, subject, submit) {
  const form = openDialog(id).querySelector("form");
  const quote = form.querySelector("[data-quote]");
  if (quote) quote.textContent = `“${subject.mention.text ?? subject.mention.concept}”`;
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(form.elements, event.submitter?.value);
  };
  return form;
}

function unchanged(form) {
  form.closest("dialog").close();
  toast("Nothing was changed");
}

const ticked = (form, name) => new FormData(form).getAll(name);

function offerDrugs(form, names, chosen) {
  const boxes = [...new Set(names)].map((value) => {
    const box = element("input", { type: "checkbox", name: "drugs", value, checked: chosen.includes(value) });
    return element("label", { className: "check" }, box, value);
  });
  form.querySelector("[data-drugs]").replaceChildren(...boxes);
}

// A list of concepts to choose from: the suggestions, or what a search finds. Returns what fills it again.
function conceptPicker(form, suggest) {
  const list = form.querySelector(".choices");
  let latest = 0;
  const fill = async () => {
    const turn = ++latest;
    const words = form.elements.search.value.trim();
    list.replaceChildren(); // so that Enter cannot choose from an earlier list
    const finding = words ? call(`/api/concepts?q=${encodeURIComponent(words)}`) : suggest();
    const concepts = await Promise.resolve(finding).catch((error) => error);
    if (turn !== latest) return;
    const note = concepts.message ?? (words && !concepts.length && "No concept has that name.");
    if (note) return list.append(element("p", { className: "quiet" }, note));
    for (const { concept_id, concept, confidence } of concepts) {
      const chance = element("small", {}, confidence ? `${Math.round(100 * confidence)}%` : concept_id);
      list.append(element("button", { value: concept_id }, concept, chance));
    }
  };
  form.elements.search.oninput = fill;
  fill();
  return fill;
}

function add(subject) {
  const { card, post } = subject;
  const text = card.querySelector(".text").cloneNode(true);
  const overlapped = (span) => post.reactions.find((one) => one.start < span.end && span.start < one.end);
  let span = selectedIn(card.querySelector(".text"));
  const form = ask("add", subject, (_, concept) => {
    const old = span && overlapped(span);
    const refuse = (why) => (form.querySelector("[data-error]").textContent = why);
    if (!span) refuse("Those words are not in the post. Type whole words, or select them above.");
    else if (concept && old?.review === "confirmed" && old.concept_id !== concept) {
      refuse(`Those words overlap “${old.text}”, which is confirmed. Choose other words, or recode that one.`);
    } else if (concept) {
      const drugs = ticked(form, "drugs");
      send(subject, "decisions", { start: span.start, end: span.end, concept, drugs }, old ? "Reaction replaced" : "Reaction added");
    }
  });
  const { words } = form.elements;
  words.value = span?.words ?? "";
  form.querySelector(".text").replaceWith(text);
  const likely = post.drugs.length === 1 ? post.drugs : post.suspects;
  offerDrugs(form, post.drugs, likely.length === 1 ? likely : []);
  const suggest = conceptPicker(form, async () =>
    words.value.trim() ? (await call("/api/normalise", { phrases: [words.value.trim()] }))[0].candidates : []);
  const showPlace = () => {
    const [before, chosen, after] = span ? around(text, span) : [];
    const old = span && overlapped(span);
    const shown = span ? [`…${before}`, element("mark", { className: "reported" }, chosen), `${after}…`] : [];
    form.querySelector("[data-place]").replaceChildren(...shown, old ? element("b", {}, ` It takes the place of “${old.text}”.`) : "");
  };
  const choose = (place) => {
    span = place;
    showPlace();
    suggest();
  };
  words.oninput = () => choose(locate(text, words.value, overlapped));
  document.onselectionchange = () => {
    const selected = text.contains(getSelection().anchorNode) && selectedIn(text);
    if (!selected) return;
    words.value = selected.words;
    choose(selected);
  };
  showPlace();
}

const actions = {
  add,
  confirm: (subject) => decide(subject, {}, "Confirmed"),
  undo: (subject) => send(subject, "undo", {}, "Undone"),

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
    const { post, mention } = subject;
    const rejection = mention.review === "rejected" && { verdict: "rejected", reason: mention.reason };
    const form = ask("drug", subject, ({ other }) => {
      const drugs = [...ticked(form, "drugs"), other.value.trim()].filter(Boolean);
      if (String(drugs.toSorted()) === String(mention.drugs.toSorted())) unchanged(form);
      else decide(subject, { drugs, ...rejection }, "Drug changed");
    });
    form.querySelector("[data-effect]").textContent = rejection ? "It stays rejected." : "A change also confirms the reaction.";
    offerDrugs(form, [...post.drugs, ...mention.drugs], mention.drugs);
    form.querySelector("input").focus();
  },

  assess(subject) {
    const { post } = subject;
    const before = { seriousness: post.seriousness, situations: post.tags };
    const form = ask("assess", subject, ({ note }) => {
      const differs = (name) => String(ticked(form, name).toSorted()) !== String(before[name].toSorted());
      // Saving a possibly serious post with no criterion ticked is an answer too.
      const answered = Object.keys(before).filter((name) => differs(name) || (name === "seriousness" && post.possibly_serious));
      if (!answered.length) return unchanged(form);
      const body = Object.fromEntries(answered.map((name) => [name, ticked(form, name)]));
      send(subject, "assessment", { ...body, note: note.value }, "Assessment saved");
    });
    for (const box of all("[type=checkbox]", form)) box.checked = before[box.name].includes(box.value);
  },

  details(subject) {
    const form = ask("details", subject, ({ dose, onset, outcome }) => {
      send(subject, "details", { dose: dose.value, onset: onset.value, outcome: outcome.value }, "Details saved");
    });
    for (const [name, value] of Object.entries(subject.post.details)) form.elements[name].value = value ?? "";
  },

  mute(subject) {
    const muted = !subject.post.muted;
    ask(muted ? "mute" : "unmute", subject, ({ note }) => send(subject, "mute", { muted, note: note.value }));
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".post[data-post] [data-action]");
  if (button) actions[button.dataset.action](subjectOf(button));
});

function dialogKey(dialog, event) {
  const choices = all("input:not([name=note]), .choices button", dialog);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const listening = isShortcut(event) && !event.repeat && !event.target.matches("[data-error]");
  const numbered = listening && all("[data-key]", dialog).find((one) => one.dataset.key === event.key);
  if (step && !event.target.matches("textarea, select")) choices[choices.indexOf(event.target) + step]?.focus();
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
  const holders = [card && event.target.closest(".mention"), card?.querySelector(".words")].filter(Boolean);
  // A letter presses the button that shows it, so it does nothing where that button is absent.
  const button = holders.flatMap((one) => all("[data-key]", one)).find((one) => one.dataset.key === event.key);
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (event.key === "?") openDialog("keys");
  else if (event.repeat) return;
  else if (event.key === "u" && (undoable.length || !button)) undoLast();
  else if (button) button.click();
  else return;
  event.preventDefault();
});

// A search answers after reading a stretch of the posts. If it has found nothing yet, carry on.
const further = document.querySelector("[data-continue]");
if (further) location.replace(further.href);
