// Sending decisions to the server, saying what came of them, and taking them back.

import * as lessons from "./lessons.js";

export const root = document.body.dataset.root;
const GONE = "The page's server has stopped. Start it again with: experience ui";
const TOAST_MILLISECONDS = 8000;

const toast = document.getElementById("toast");
const undoable = [];
let fading;

export async function post(route, form) {
  try {
    const response = await fetch(`${root}/${route}`, { method: "POST", body: new URLSearchParams(form) });
    const isOurs = response.headers.get("Content-Type") === "application/json";
    return isOurs ? await response.json() : { said: [], undo: [], error: await response.text() };
  } catch {
    return { said: [], undo: [], error: GONE, gone: true };
  }
}

/** One decision at a time: a key pressed meanwhile would act on a lesson that has not been read yet.
 * A refusal is left to `complain`, where there is one. */
export async function decide(action, form, complain) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  try {
    const answer = await post(action, form);
    if (answer.undo.length) undoable.push(answer.undo);
    if (answer.error && complain && !answer.said.length) return complain(answer.error);
    document.querySelector("dialog[open]")?.close();
    if (!answer.error) lessons.select((lesson) => lessons.selected().includes(lesson) && !names(form).includes(lesson.id));
    if (!answer.gone) lessons.goTo(await lessons.redraw("main", action === "undo" ? names(form) : []));
    say(answer);
  } catch {
    sayGone();
  } finally {
    document.body.ariaBusy = null;
  }
}

export function undo() {
  if (document.body.ariaBusy) return;
  if (!undoable.length) return say({ said: ["Nothing to undo here. A lesson's own page can undo its last decision."] });
  return decide("undo", undoable.pop().map((id) => ["id", id]));
}

/** A lesson's own page undoes from the audit trail, which makes what we remember out of date. */
export function forget() {
  undoable.length = 0;
}

export function dismiss() {
  toast.hidden = true;
}

export function sayGone() {
  say({ said: [], error: GONE });
}

function say({ said, undo = [], error }) {
  toast.hidden = false;
  toast.classList.toggle("failed", Boolean(error));
  toast.querySelector("p").textContent = [error, ...said].filter(Boolean).join("\n");
  toast.querySelector("[data-command=undo]").hidden = !undo.length;
  clearTimeout(fading);
  if (!error) fading = setTimeout(dismiss, TOAST_MILLISECONDS);
}

const names = (form) => form.filter(([name]) => name === "id").map(([, id]) => id);
