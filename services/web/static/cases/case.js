// A case's page. What was typed stays in the form through a slow save, a conflict and an ended session.

import { refresh, save } from "../saving.js";
import { call, element, openDialog, toast } from "../site.js";
import { around } from "./export.js";
import { asValues, fill, form, join, newRow, read, same, showCoding } from "./form.js";
import { listen } from "./keys.js";

let stored = form && JSON.parse(form.dataset.case);
let base = form && asValues(stored);
let theirsInstead = null; // while a clash waits for the reviewer's choice
const path = `/api/cases/${stored?.id}`;
const clashNotice = document.getElementById("clash");

const changes = () => Object.entries(read()).filter(([name, value]) => name !== "note" && !same(value, base[name]));
const inWords = (value) => (value === undefined ? "removed" : value?.id ? "changed" : `“${value ?? ""}”`.slice(0, 200));

function markUnsaved() {
  document.getElementById("unsaved")?.replaceChildren(changes().length ? "Not saved yet" : "");
}

function showStored() {
  showCoding(stored);
  markUnsaved();
  form.querySelector("fieldset").disabled = ["nullified", "merged", "erased"].includes(stored.state);
}

// Take the server's case, and keep whatever has been typed since the form held `since`.
async function adopt(fresh, since = base) {
  const [mine, theirs, clashes] = [read(), asValues(fresh), []];
  const keepMine = (name, kept, other) => {
    clashes.push(`${name.replaceAll("_", " ")} (theirs: ${inWords(other)}; yours: ${inWords(kept)})`);
    return kept;
  };
  fill(join(since, mine, theirs, keepMine));
  [stored, base] = [fresh, theirs];
  showStored();
  await refresh();
  return { clashes, takeTheirs: () => fill(join(since, read(), theirs, (_name, _kept, other) => other)) };
}

async function catchUp() {
  const { clashes, takeTheirs } = await adopt(await call(path));
  if (!clashes.length || !clashNotice) return;
  theirsInstead = takeTheirs;
  clashNotice.querySelector("p").textContent = "A colleague changed the same fields. Yours are still in the form.";
  clashNotice.querySelector("ul").replaceChildren(...clashes.map((clash) => element("li", {}, clash)));
  clashNotice.hidden = false;
}

function settleClash(takeTheirs) {
  if (takeTheirs) theirsInstead();
  theirsInstead = null;
  clashNotice.hidden = true;
  markUnsaved();
}

async function saveForm() {
  if (theirsInstead) throw new Error("Choose “Keep mine” or “Take theirs” first.");
  const [sent, changed] = [read(), changes()];
  if (!changed.length) return false;
  await adopt(await call(path, { revision: stored.revision, note: sent.note, ...Object.fromEntries(changed) }), sent);
  return true;
}

function act(route, body, done) {
  const work = async () => {
    await saveForm();
    const fresh = await call(`${path}/${route}`, { revision: stored.revision, ...body });
    document.querySelector("dialog[open]")?.close();
    await adopt(fresh);
    toast(done);
  };
  // A 404 is a mistyped id here, and belongs in the dialog.
  const plainly = (error) => Promise.reject(error.status === 404 ? new Error(error.message) : error);
  save(() => work().catch(plainly), { onConflict: catchUp });
}

function onSubmit(id, submit) {
  document.getElementById(id).addEventListener("submit", (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  });
}

// Save, pressed during a save, is for what has been typed since.
let pressed = 0;
function saveNow() {
  pressed++;
  const work = async () => {
    let saved = false;
    for (let done = 0; done !== pressed; ) {
      done = pressed;
      saved = (await saveForm()) || saved;
    }
    toast(saved ? "Saved" : "Nothing to save");
  };
  save(work, { onConflict: catchUp });
}

const backToInbox = () => `/inbox${JSON.parse(sessionStorage.inbox ?? '[""]')[0]}#resume`;

async function undo() {
  if (changes().length) throw new Error("You have changed the form. Reload the page to drop that, then undo.");
  const item = `/api/inbox/${stored.sources.at(-1).key}`;
  const { ended } = await call(item);
  if (ended?.case_id !== stored.id) throw Object.assign(new Error("Its item has changed."), { status: 409 });
  await call(`${item}/reopen`, { ending: ended.id });
  const fresh = await call(path);
  await adopt(fresh);
  toast("Back in the inbox");
  if (fresh.state === "nullified") location.assign(backToInbox());
}

let followUp;
listen({
  inbox: (link) => (link.href = backToInbox()),
  undo: () => save(undo, { onConflict: catchUp }),
  complete: () => openDialog("complete"),
  export: () => openDialog("export"),
  pair: ({ value }) => (openDialog("pair").querySelector("[name=other]").value = value),
  unlink: ({ value }) => act("unlink", { other: value }, "Unlinked"),
  followUp({ value, dataset }) {
    followUp = { post: value, version: dataset.version };
    openDialog("follow-up");
  },
  add({ value }) {
    form.querySelector(`[data-rows=${value}]`).appendChild(newRow(value)).querySelector("input").focus();
    markUnsaved();
  },
  remove(button) {
    button.closest("section").querySelector("[data-do=add]").focus({ preventScroll: true });
    button.closest(".entry").remove();
    markUnsaved();
  },
  keepMine: () => settleClash(false),
  takeTheirs: () => settleClash(true),
});

onSubmit("complete", (body) => act("complete", body, "Complete"));
onSubmit("nullify", (body) => act("nullify", body, "Nullified"));
onSubmit("pair", ({ how, ...body }) => act(how, body, how === "link" ? "Linked" : "Merged"));
onSubmit("follow-up", (body) => act("follow-up", { ...body, ...followUp }, "Follow-up added"));

let searches = 0;
async function suggestTerms(words) {
  const turn = ++searches;
  const found = words.length > 1 ? await call(`/api/concepts?q=${encodeURIComponent(words)}`).catch(() => []) : [];
  // The label keeps a term in the list when it was found by another name.
  const options = found.map(({ concept }) => element("option", { value: concept, label: `for “${words}”` }));
  if (turn === searches) document.getElementById("concepts").replaceChildren(...options);
}

if (form) {
  fill(stored);
  showStored();
  Object.assign(around, { before: saveForm, after: catchUp });
  onSubmit("case", saveNow);
  form.addEventListener("input", ({ target }) => {
    markUnsaved();
    if (target.name === "concept") suggestTerms(target.value.trim());
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!document.querySelector("dialog[open]")) form.requestSubmit();
  });
  addEventListener("beforeunload", (event) => changes().length && event.preventDefault());
}
