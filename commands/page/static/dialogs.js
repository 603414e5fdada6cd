// The decisions that need a dialog: an edit, a stop, a merge, a new lesson, and why one is superseded.

import { alone, decide, names, post, redraw, root, say, sayGone } from "./decisions.js";
import { fetchPage } from "./lessons.js";

const editor = document.getElementById("edit");
let subjects = [];
let untouched = "";
let previews = 0;

export const edit = (fields) => openOnLesson("edit", fields);
export const stop = (fields, { dataset: { query } }) => openOnLesson("stop", fields, query);

/** Its form names both lessons, with the states in which it shows them. */
export function merge({ dataset: { kept, other } }) {
  return alone(async () => {
    const page = await fetchPage(`${root}/lessons/${other}/merge?into=${kept}`);
    const form = page.querySelector("form[data-posts=merge]");
    if (form) return fill("merge", form, []);
    await redraw();
    say({ said: [], error: page.querySelector("main [role=alert]").textContent });
  });
}

export function teach(button) {
  if (!document.body.ariaBusy) fill("teach", button.closest("article").querySelector("template").content.cloneNode(true), []);
}

export function supersede(fields) {
  if (document.body.ariaBusy) return;
  const dialog = document.getElementById("supersede");
  const ids = names(fields);
  dialog.querySelector("h2 span").textContent = ids.length > 3 ? `${ids.length} lessons` : ids.join(", ");
  open(dialog, fields);
}

export function addItem(button) {
  const box = button.previousElementSibling.cloneNode();
  box.value = "";
  button.before(box);
  box.focus();
}

const formOf = async (id, name, query = "") =>
  (await fetchPage(`${root}/lessons/${id}/${name}?${query}`)).querySelector("form[data-state]");
const typedIn = (form) => new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();

function openOnLesson(name, fields, query) {
  const [id] = names(fields);
  return alone(async () => {
    const form = await formOf(id, name, query);
    if (!form) return location.assign(`${root}/lessons/${id}`); // That page says what is wrong.
    if (form.dataset.state !== new Map(fields).get("state")) {
      await redraw([id]);
      return say({ said: [], error: `${id} has changed since it was shown. Read it again first.` });
    }
    fill(name, form, fields);
    if (form.querySelector("[name=pattern]")?.value) preview(form);
  });
}

function fill(name, form, fields) {
  const dialog = document.getElementById(name);
  dialog.replaceChildren(form);
  open(dialog, fields);
}

function open(dialog, fields) {
  const form = dialog.querySelector("form");
  subjects = fields;
  form.reset();
  untouched = typedIn(form);
  complain(form, "");
  dialog.showModal();
}

function complain(form, message) {
  form.querySelector(".problem").textContent = message;
}

/** The typed text stays. In the editor, the lesson as it now is appears under it, with a box to tick to replace that. */
async function refused(form, { error, changed }) {
  complain(form, error);
  if (!changed) return;
  form.dataset.outdated = "true";
  if (editor.contains(form)) {
    const newer = (await formOf(names(subjects)[0], "edit")).querySelector(".newer");
    form.querySelector(".newer").replaceWith(newer);
    newer.hidden = false;
    newer.scrollIntoView({ block: "nearest" });
  }
  form.closest("dialog").addEventListener("close", () => redraw().catch(sayGone), { once: true });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (!form.dataset.posts) return;
  const typed = new FormData(form, event.submitter);
  const drawn = subjects.filter(([name]) => !typed.has(name));
  decide(form.dataset.posts, [...drawn, ...typed], (answer) => refused(form, answer));
});

// On the key, since a browser lets a page cancel a dialog's own `cancel` only once in a row.
document.addEventListener("keydown", (event) => {
  const form = document.querySelector("dialog[open] form");
  if (event.key !== "Escape" || !form || typedIn(form) === untouched) return;
  event.preventDefault();
  if (!event.isComposing) complain(form, "What you typed is not saved yet. Cancel discards it.");
});

async function preview(form) {
  const mine = ++previews;
  const { error, ...answer } = await post(form.dataset.previews, [...subjects, ...new FormData(form)]);
  if (mine !== previews) return;
  const shown = form.querySelector("[data-preview]");
  shown.textContent = answer[shown.dataset.preview] ?? "";
  if (error || !form.dataset.outdated) complain(form, error ?? "");
}

document.addEventListener("input", ({ target: { form } }) => form?.dataset.previews && preview(form));

document.addEventListener("keydown", (event) => {
  const form = document.querySelector("dialog[open] form[data-previews]");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form?.requestSubmit();
});
