// Sending decisions to the server, saying what came of them, and taking them back.

import * as lessons from "./lessons.js";

export const root = document.body.dataset.root;
const GONE = "This page's server has stopped, or now has another address. Start it again with: experience ui";
const TOAST_MILLISECONDS = 8000;
const READ_AT_A_GLANCE = 80;

const toast = document.getElementById("toast");
const undoable = [];
let fading;

export async function post(route, form) {
  try {
    const response = await fetch(`${root}/${route}`, { method: "POST", body: new URLSearchParams(form) });
    return await response.json();
  } catch {
    return { said: [], undo: [], error: GONE, gone: true };
  }
}

/** One thing at a time: a key pressed meanwhile would act on a lesson that has not been read yet. */
export async function alone(work) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  try {
    return await work();
  } catch {
    sayGone();
  } finally {
    document.body.ariaBusy = null;
  }
}

/** A refusal is left to `complain`, where there is one. */
export function decide(action, form, complain) {
  return alone(async () => {
    const answer = await post(action, form);
    if (answer.error && complain) return complain(answer);
    remember(action, form, answer);
    document.querySelector("dialog[open]")?.close();
    if (!answer.error) lessons.select((lesson) => lessons.selected().includes(lesson) && !names(form).includes(lesson.id));
    if (!answer.gone) await redraw(action === "undo" ? names(form) : []);
    say(answer);
  });
}

export async function redraw(preferred = []) {
  const next = await lessons.redraw(preferred);
  if (!document.activeElement.closest(".filters, dialog[open]")) lessons.goTo(next); // Or the typing would become keys.
}

/** An undo stays on the stack until it is done, so that trying it again can never reach the one beneath. */
function remember(action, form, { undo, states, error, changed }) {
  if (undo.length) undoable.push(undo.flatMap((id, place) => [["id", id], ["state", states[place]]]));
  if (action !== "undo") return;
  if (changed) forget();
  else if (!error && undoable.at(-1) === form) undoable.pop();
}

export function undo() {
  if (document.body.ariaBusy) return;
  if (!undoable.length) return say({ said: ["Nothing to undo here. A lesson's own page can undo its last decision."] });
  return decide("undo", undoable.at(-1));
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

/** An error or a long message stays until it is dismissed. */
export function say({ said, undo = [], error }) {
  toast.hidden = false;
  toast.classList.toggle("failed", Boolean(error));
  toast.querySelector("p").textContent = [error, ...said].filter(Boolean).join("\n");
  toast.querySelector("[data-command=undo]").hidden = !undo.length;
  clearTimeout(fading);
  if (!error && said.join().length <= READ_AT_A_GLANCE) fading = setTimeout(dismiss, TOAST_MILLISECONDS);
}

export const names = (form) => form.filter(([name]) => name === "id").map(([, id]) => id);
