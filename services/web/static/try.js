// The form is sent from here, and not as a new page: Back cannot return to a page that a POST gave.

import { save } from "./saving.js";
import { load } from "./site.js";

const form = document.getElementById("try");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form));
  history.replaceState({ fields }, "");
  save(async () => {
    const { status, page } = await load(form.action, { method: "POST", body: new URLSearchParams(fields) });
    const result = page.getElementById("result");
    if (!result) throw new Error(status === 413 ? "The text is too long." : `The server answered ${status}.`);
    document.getElementById("result").replaceChildren(...result.childNodes);
  });
});

if (history.state?.fields) {
  for (const [name, value] of Object.entries(history.state.fields)) form.elements[name].value = value;
  form.requestSubmit();
}
