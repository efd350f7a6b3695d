// What every page uses: calls to the API, messages, dialogs, and forms that post JSON.

export async function call(path, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The server did not answer. Reload to see what was saved.");
  });
  const answer = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  if (response.ok) return answer;
  const message = answer.error[0].toUpperCase() + answer.error.slice(1);
  throw Object.assign(new Error(message), { status: response.status });
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

let toastTimer;
export function toast(message, bad = false) {
  const region = document.getElementById("toast");
  region.replaceChildren(element("span", { className: bad ? "bad" : "" }, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => region.replaceChildren(), bad ? 9000 : 2500);
}

export function openDialog(id) {
  const dialog = document.getElementById(id);
  dialog.querySelector("form").reset();
  dialog.querySelector("[data-error]")?.replaceChildren();
  dialog.showModal();
  return dialog;
}

export function isShortcut(event) {
  const typing = event.target.closest("input, textarea, select");
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.dataset.open) openDialog(button.dataset.open);
  if ("close" in button.dataset) button.closest("dialog").close();
  if ("print" in button.dataset) window.print();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  try {
    const answer = await call(form.dataset.api, Object.fromEntries(new FormData(form)));
    if (answer.dossier_id) location.assign(`/dossiers/${answer.dossier_id}`);
    else location.reload();
  } catch (error) {
    const place = form.querySelector("[data-error]");
    if (place) place.textContent = error.message;
    else toast(error.message, true);
    form.ariaBusy = null;
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key === "/" && isShortcut(event) && !document.querySelector("dialog[open]")) {
    event.preventDefault();
    (document.querySelector("main [type=search]") ?? document.querySelector("[type=search]"))?.focus();
  }
});
