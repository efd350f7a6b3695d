// Ending inbox items. An ended item stays where it is until the page is loaded again, and can be taken back.

import { refresh, save } from "../saving.js";
import { all, call, element, load, openDialog, toast } from "../site.js";
import { advance, focusOn, listen, move, showMarks } from "./keys.js";

const REASONS = JSON.parse(document.getElementById("reasons").dataset.words);
const factsOf = (key) => JSON.parse(document.getElementById(key).dataset.item);
const endedHere = [];

function show(key, ended) {
  const item = document.getElementById(key);
  item.dataset.item = JSON.stringify({ ...factsOf(key), ended });
  item.classList.toggle("ended", Boolean(ended));
  const words = ended && { case: "In case", duplicate: "A duplicate", not_a_case: "Not a case:" }[ended.ending];
  const link = ended?.case_id && element("a", { href: `/cases/${ended.case_id}` }, ended.case_id);
  const said = ended ? [element("b", {}, words), " ", link || (REASONS[ended.reason] ?? ""), ` · ${ended.reviewer}`] : [];
  item.querySelector("[data-ended] span").replaceChildren(...said);
  return item;
}

async function redraw(key) {
  const { status, page } = await load(`/inbox/${key}`);
  const fresh = page.getElementById(key);
  const old = document.getElementById(key);
  if (fresh) {
    old.replaceWith(fresh);
    showMarks(fresh);
    return focusOn(show(key, factsOf(key).ended), false);
  }
  if (![404, 410].includes(status)) return;
  old.className = "panel item";
  old.replaceChildren(element("p", { className: "body quiet" }, "This post has been erased."));
}

// `send` gets the item as it is when the save starts, and answers with the item as it then is.
function end(key, send) {
  const work = async () => {
    const { ended } = await send(factsOf(key));
    document.querySelector("dialog[open]")?.close();
    endedHere.push(key);
    advance(show(key, ended), (item) => !item.matches(".ended"));
  };
  return change(key, work);
}

let recount;
async function change(key, work) {
  const saved = await save(work, { onConflict: () => redraw(key) });
  clearTimeout(recount);
  recount = setTimeout(() => refresh().catch(() => {}), 1000); // the tabs' counts, once the reviewer pauses
  return saved;
}

function ask(id, submit) {
  const form = openDialog(id).querySelector("form");
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(form.elements, event.submitter?.value);
  };
  return form;
}

function askForCase(id, key, submit) {
  const form = ask(id, (fields, chosen) => submit(chosen || fields.case.value.trim(), fields.note.value));
  const buttons = factsOf(key).matches.slice(0, 9).map(({ case_id, why, reactions }, index) => {
    const about = element("small", {}, [why.replace("_", " "), ...reactions].join(", "));
    const button = element("button", { type: "button", value: case_id }, element("kbd", {}, index + 1), case_id, about);
    button.dataset.press = index + 1;
    button.onclick = () => submit(case_id, form.elements.note.value);
    return button;
  });
  form.querySelector(".choices").replaceChildren(...buttons);
  (buttons[0] ?? form.elements.case).focus();
}

const dismiss = (key, how) => end(key, ({ version }) => call(`/api/inbox/${key}/ending`, { version, ...how }));

const onItem = {
  async open(key, { detail: tapped }) {
    const turn = turns;
    const saved = await end(key, async ({ version }) => {
      await call("/api/cases", { post: key, version });
      return call(`/api/inbox/${key}`);
    });
    // Go to the case, unless the keys that were typed meanwhile have carried on down the inbox.
    // The second tap of two must land here, where it is ignored, and not on the case's page.
    const go = () => turn === turns && location.assign(`/cases/${factsOf(key).ended.case_id}`);
    if (saved) setTimeout(go, tapped ? 400 : 50);
  },

  dismiss: (key) => ask("dismiss", ({ note }, reason) => dismiss(key, { reason, note: note.value })),

  duplicate: (key) => askForCase("duplicate", key, (id, note) => dismiss(key, { ending: "duplicate", case: id, note })),

  follow(key) {
    askForCase("follow", key, (id, note) =>
      end(key, async ({ version }) => {
        if (!id) throw new Error("Give the case’s id.");
        const path = `/api/cases/${encodeURIComponent(id)}`;
        // Adding a post overwrites nothing, so the case's newest revision will do.
        const { revision } = await call(path).catch((error) => Promise.reject(error.status === 404 ? new Error(error.message) : error));
        await call(`${path}/follow-up`, { revision, post: key, version, note });
        return call(`/api/inbox/${key}`);
      }),
    );
  },

  assess(key) {
    const before = factsOf(key);
    const form = ask("assess", ({ note }) =>
      change(key, async () => {
        const body = { version: factsOf(key).version, note: note.value };
        for (const name of ["seriousness", "situations"]) {
          const ticked = all(`[name=${name}]:checked`, form).map((box) => box.value);
          const same = String(ticked.toSorted()) === String(before[name].toSorted());
          // Saving “possibly serious” with nothing ticked is an answer too.
          if (!same || (name === "seriousness" && before.doubtful)) body[name] = ticked;
        }
        if (body.seriousness || body.situations) await call(`/api/posts/${key}/assessment`, body);
        form.closest("dialog").close();
        await redraw(key);
        toast(body.seriousness || body.situations ? "Saved" : "Nothing was changed");
      }),
    );
    for (const box of all("[type=checkbox]", form)) box.checked = before[box.name].includes(box.value);
  },

  undo: (key) =>
    change(key, async () => {
      await call(`/api/inbox/${key}/reopen`, { ending: factsOf(key).ended.id });
      await redraw(key);
      focusOn(document.getElementById(key));
      toast("Back in the inbox");
    }),
};

let turns = 0;
const counted = (action) => (...given) => (turns++, action(...given));
const ofButton = ([name, action]) => [name, counted((button, event) => action(button.closest(".item").id, event))];

listen({
  ...Object.fromEntries(Object.entries(onItem).map(ofButton)),
  j: counted(() => move(1)),
  k: counted(() => move(-1)),
  u: counted((event) => {
    const last = endedHere.findLast((key) => factsOf(key).ended);
    if (last && !event.repeat) onItem.undo(last);
  }),
});

// Enter in the note must not choose the first reason.
document.querySelector("#dismiss [name=note]").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  document.querySelector("#dismiss .choices button").focus();
});

// Back, or the case's Inbox button, returns to the item that was next.
document.addEventListener("focusin", ({ target }) => {
  const item = target.closest(".item");
  if (item && location.pathname === "/inbox") sessionStorage.inbox = JSON.stringify([location.search, item.id]);
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

for (const { id } of all(".item")) show(id, factsOf(id).ended);
const [search, key] = JSON.parse(sessionStorage.inbox ?? "[]");
const cameBack = performance.getEntriesByType("navigation")[0]?.type !== "navigate" || location.hash === "#resume";
const left = cameBack && search === location.search && document.getElementById(key);
focusOn(left || all(".item")[0], Boolean(left));
