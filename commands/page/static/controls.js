// Clicks and keys. A key presses the control that names it in aria-keyshortcuts, so the two cannot differ.

import * as decisions from "./decisions.js";
import * as dialogs from "./dialogs.js";
import * as lessons from "./lessons.js";

const SEARCH_PAUSE_MILLISECONDS = 120;
const DIALOGS = { edit: dialogs.edit, stop: dialogs.stop, supersede: dialogs.supersede };
const COMMANDS = {
  all: lessons.selectAllOrNone,
  clear: () => lessons.select(() => false),
  close: (button) => button.closest("dialog").close(),
  dismiss: decisions.dismiss,
  keys: () => document.getElementById("keys").showModal(),
  merge: dialogs.merge,
  more: dialogs.addItem,
  refresh: ({ dataset: { newest, projects } }) => decisions.decide("refresh", Object.entries({ newest, projects })),
  teach: dialogs.teach,
  undo: decisions.undo,
};
const KEYS = {
  j: () => lessons.move(1),
  k: () => lessons.move(-1),
  u: decisions.undo,
  Escape: () => [COMMANDS.clear(), decisions.dismiss()],
};

function act(button) {
  const { action } = button.dataset;
  const own = button.closest("[data-lesson]");
  const drawn = ({ id, dataset }) => [["id", id], ["shown", dataset.digest], ["state", dataset.state]];
  const fields = (own ? [own] : lessons.selected()).flatMap(drawn);
  if ("everywhere" in button.dataset) fields.push(["everywhere", "1"]);
  if (button.dataset.platform) fields.push(["platform", button.dataset.platform]);
  if (action === "undo") decisions.forget();
  return action in DIALOGS ? DIALOGS[action](fields, button) : decisions.decide(action, fields);
}

function controlFor(key) {
  const named = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const places = [document.querySelector(".selection:not([hidden])"), lessons.current()];
  const own = places.map((place) => place?.querySelector(named)).find(Boolean);
  return own ?? [...document.querySelectorAll(named)].find((one) => !one.closest("[data-lesson], .selection"));
}

function press(control) {
  const lesson = control.closest("[data-lesson]");
  if (lesson && !lessons.inSight(lesson)) lessons.goTo(lesson); // Nothing is decided unseen.
  else if (control.type === "search") control.select();
  else control.click();
}

document.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  // The second click of a double click would land on the lesson that has just moved up.
  if (button?.dataset.action && clicks < 2) act(button);
  if (button?.dataset.command) COMMANDS[button.dataset.command](button);
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), select, textarea");
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (typing) {
    const leaves = event.target.type === "search" && event.key === "Enter" && !event.isComposing;
    return leaves && lessons.goTo(lessons.current());
  }
  const isLetter = /^[a-z]$/i.test(event.key); // Caps Lock is not Shift.
  const key = isLetter ? `${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}` : event.key;
  const control = controlFor(key);
  if (!control && !KEYS[key]) return;
  event.preventDefault();
  if (event.repeat && !["j", "k"].includes(key)) return;
  if (control) press(control);
  else KEYS[key]();
});

document.addEventListener("focusin", ({ target }) => {
  const lesson = target.closest("[data-lesson]");
  if (lesson) lessons.makeCurrent(lesson);
});

let searching;
document.addEventListener("input", ({ target: { form } }) => {
  lessons.showSelection();
  if (!form?.matches(".filters")) return;
  clearTimeout(searching);
  searching = setTimeout(() => {
    const wanted = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(null, "", `?${new URLSearchParams(wanted)}`);
    lessons.redraw().then(() => lessons.makeCurrent(lessons.all()[0]), decisions.sayGone);
  }, SEARCH_PAUSE_MILLISECONDS);
});

lessons.makeCurrent(lessons.all()[0]);
lessons.select(() => false); // Firefox keeps ticks over a reload, by position.
