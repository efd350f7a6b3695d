// A case's form, as plain values: reading it, filling it, and joining two people's changes to it.

import { all } from "../site.js";

export const form = document.getElementById("case");
const LISTS = ["reactions", "drugs"];
const LABELS = { labelled: "on the label of", related: "a near term is on the label of", unlabelled: "not on the label of", unknown: "no label data for" };

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function readFields(scope) {
  const values = {};
  for (const { name, type, value, checked } of all("[name]", scope)) {
    if (type !== "checkbox") values[name] = type === "number" ? (value === "" ? null : Number(value)) : value;
    else if (value === "on") values[name] = checked;
    else values[name] = [...(values[name] ?? []), ...(checked ? [value] : [])];
  }
  return values;
}

function fillFields(scope, values) {
  for (const field of all("[name]", scope)) {
    const value = values[field.name] ?? "";
    if (field.type === "checkbox") field.checked = field.value === "on" ? value : value.includes(field.value);
    else if (field.value !== String(value)) field.value = value; // or the caret would jump
  }
}

export function read(root = form) {
  const values = {};
  for (const scope of all("[data-part]", root)) {
    Object.assign(values, scope.dataset.part ? { [scope.dataset.part]: readFields(scope) } : readFields(scope));
  }
  for (const list of LISTS) {
    values[list] = all(`[data-rows=${list}] > *`, root).map((row) => ({ id: row.dataset.id, ...readFields(row) }));
  }
  return values;
}

export function newRow(list, id = Math.random().toString(16).slice(2, 10)) {
  const row = document.getElementById(list).content.firstElementChild.cloneNode(true);
  row.dataset.id = id;
  return row;
}

// Rows that stay are left in place, with the focus.
export function fill(values, root = form) {
  for (const scope of all("[data-part]", root)) fillFields(scope, values[scope.dataset.part] ?? values);
  for (const list of LISTS) {
    const holder = root.querySelector(`[data-rows=${list}]`);
    const rows = new Map([...holder.children].map((row) => [row.dataset.id, row]));
    for (const one of values[list]) {
      fillFields(rows.get(one.id) ?? holder.appendChild(newRow(list, one.id)), one);
      rows.delete(one.id);
    }
    for (const row of rows.values()) row.remove();
  }
}

// A stored case as the form would hold it, so that the two can be compared.
export function asValues(stored) {
  const copy = form.cloneNode(true);
  for (const holder of all("[data-rows]", copy)) holder.replaceChildren();
  fill(stored, copy);
  return read(copy);
}

export function showCoding({ reactions }) {
  for (const row of all("[data-rows=reactions] > *")) {
    const { meddra, labels = [] } = reactions.find(({ id }) => id === row.dataset.id) ?? {};
    const code = meddra && `LLT ${meddra.llt} (${meddra.llt_code}), PT ${meddra.pt}, ${meddra.organ_class}, MedDRA ${meddra.version}`;
    const status = labels.map(({ drug, status }) => `${LABELS[status] ?? `${status}:`} ${drug}`).join("; ");
    row.querySelector("[data-coding]").textContent = `${code || "No MedDRA code"}.${status && ` At receipt: ${status}.`}`;
  }
}

// Each side keeps what it alone changed. Where both changed one value, `clash(name, mine, theirs)` chooses.
export function join(base, mine, theirs, clash, name = "") {
  if (same(mine, base) || same(mine, theirs)) return theirs;
  if (same(theirs, base)) return mine;
  if (LISTS.includes(name)) {
    const ids = new Set([...theirs, ...mine].map(({ id }) => id));
    const rows = [...ids].map((id) => [base, mine, theirs].map((side) => side.find((row) => row.id === id)));
    const title = (sides) => sides.map((row) => row && (row.name || row.concept || row.words)).find(Boolean);
    return rows.map((sides) => join(...sides, clash, `${title(sides)}:`)).filter(Boolean);
  }
  if (![base, mine, theirs].every((side) => side?.constructor === Object)) return clash(name, mine, theirs);
  const joined = Object.keys(mine).map((key) => [key, join(base[key], mine[key], theirs[key], clash, `${name} ${key}`.trim())]);
  return Object.fromEntries(joined);
}
