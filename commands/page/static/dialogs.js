// The decisions that need words: editing a lesson, and saying why one is superseded.

import { decide, post, root, sayGone } from "./decisions.js";

let subjects = [];
let previews = 0;

export async function edit(fields) {
  const dialog = document.getElementById("edit");
  const [[, id]] = fields;
  try {
    const response = await fetch(`${root}/lessons/${id}/edit`);
    if (!response.ok) return location.assign(`${root}/lessons/${id}`); // That page says what is wrong.
    dialog.replaceChildren(...new DOMParser().parseFromString(await response.text(), "text/html").body.children);
  } catch {
    return sayGone();
  }
  open(dialog, fields);
}

export function supersede(fields) {
  const dialog = document.getElementById("supersede");
  const ids = fields.filter(([name]) => name === "id").map(([, id]) => id);
  dialog.querySelector("h2 span").textContent = ids.length > 3 ? `${ids.length} lessons` : ids.join(", ");
  open(dialog, fields);
}

export function addItem(button) {
  const box = button.previousElementSibling.cloneNode();
  box.value = "";
  button.before(box);
  box.focus();
}

function open(dialog, fields) {
  subjects = fields;
  dialog.querySelector("form").reset();
  complain(dialog, "");
  dialog.showModal();
}

function complain(place, message) {
  place.querySelector(".problem").textContent = message;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (!form.dataset.posts) return;
  decide(form.dataset.posts, [...subjects, ...new FormData(form, event.submitter)], (error) => complain(form, error));
});

document.getElementById("edit").addEventListener("input", async ({ target: { form } }) => {
  const mine = ++previews;
  const { injected, error } = await post("preview", [...subjects, ...new FormData(form)]);
  if (mine !== previews) return;
  form.querySelector("pre").textContent = injected ?? "";
  complain(form, error ?? "");
});

document.getElementById("edit").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.querySelector("form").requestSubmit();
});
