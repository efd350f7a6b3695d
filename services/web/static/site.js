// What every page uses: calls to the API, messages and dialogs.

export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server did not answer. Reload to see what was saved.");
  });
  if (response.status === 401 || (response.redirected && new URL(response.url).pathname === "/sign-in")) {
    throw Object.assign(new Error("Your session has ended."), { status: 401 });
  }
  return response;
}

export async function call(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await request(path, post);
  const answer = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  if (response.ok) return answer;
  const message = answer.error[0].toUpperCase() + answer.error.slice(1);
  throw Object.assign(new Error(message), { status: response.status });
}

// A page as the server renders it now, whatever its status.
export async function load(path, options) {
  const response = await request(path, options);
  return { status: response.status, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

let toastTimer;
export function toast(message, bad = false, undo = null) {
  const box = document.getElementById("toast");
  const [words, button] = box.children;
  words.textContent = message;
  box.className = message && (bad ? "bad" : "good");
  Object.assign(button, { hidden: !undo, onclick: undo });
  clearTimeout(toastTimer);
  if (message) toastTimer = setTimeout(() => toast(""), bad || undo ? 8000 : 2500);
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

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (event.key === "/" && isShortcut(event) && !document.querySelector("dialog[open]")) {
    event.preventDefault();
    (document.querySelector("main [type=search]") ?? document.querySelector("[type=search]"))?.focus();
  }
});
