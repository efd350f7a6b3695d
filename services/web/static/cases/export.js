// The export dialog. The file comes from a POST, as each export is recorded.

import { refresh, save } from "../saving.js";
import { element, request, toast } from "../site.js";

export const around = { before: async () => {}, after: refresh };

async function download(form) {
  const { format, which, draft } = form.elements;
  const cases = ["ready", "all"].includes(which.value) ? [] : which.value.split(" ");
  const response = await request("/api/cases/export", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ format: format.value, cases, ready: which.value === "ready", draft: draft.checked }),
  });
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
    const message = (error[0].toUpperCase() + error.slice(1)).replaceAll(/(?:add )?--draft/gi, "“Allow a draft”");
    throw Object.assign(new Error(message), { status: response.status });
  }
  const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return decodeURIComponent(response.headers.get("Sidestream-Warnings"));
}

const dialog = document.getElementById("export");
const warnings = dialog?.querySelector("[data-warnings]");
dialog?.addEventListener("close", () => (warnings.hidden = true));
dialog?.addEventListener("submit", (event) => {
  event.preventDefault();
  save(async () => {
    await around.before();
    warnings.textContent = await download(event.target);
    warnings.hidden = !warnings.textContent;
    dialog.querySelector("[data-error]").replaceChildren();
    if (warnings.hidden) dialog.close();
    await around.after();
    toast("Exported");
  }, { onConflict: around.after });
});
