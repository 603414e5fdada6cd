// The decisions that need words: editing a lesson, and saying why one is superseded.

import { alone, decide, names, post, redraw, root, say, sayGone } from "./decisions.js";
import { fetchPage } from "./lessons.js";

const editor = document.getElementById("edit");
let subjects = [];
let untouched = "";
let previews = 0;

export function edit(fields) {
  const [id] = names(fields);
  return alone(async () => {
    const form = await editorOf(id);
    if (!form) return location.assign(`${root}/lessons/${id}`); // That page says what is wrong.
    if (form.dataset.state !== new Map(fields).get("state")) {
      await redraw([id]);
      return say({ said: [], error: `${id} has changed since it was shown. Read it again first.` });
    }
    editor.replaceChildren(form);
    open(editor, fields);
  });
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

const editorOf = async (id) => (await fetchPage(`${root}/lessons/${id}/edit`)).querySelector("form[data-state]");
const typedIn = (form) => new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();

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
  if (editor.contains(form)) {
    const newer = (await editorOf(names(subjects)[0])).querySelector(".newer");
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

editor.addEventListener("input", async ({ target: { form } }) => {
  const mine = ++previews;
  const { injected, error } = await post("preview", [...subjects, ...new FormData(form)]);
  if (mine !== previews) return;
  form.querySelector("pre").textContent = injected ?? "";
  if (error || form.querySelector(".newer").hidden) complain(form, error ?? "");
});

editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.querySelector("form").requestSubmit();
});
