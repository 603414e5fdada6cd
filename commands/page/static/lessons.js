// The lessons on the page: which one is current, which are selected, and redrawing them from the server.

export const all = () => [...document.querySelectorAll("[data-lesson]")];
export const current = () => document.querySelector("[data-lesson].current");
export const selected = () => all().filter((lesson) => box(lesson)?.checked);

const box = (lesson) => lesson.querySelector(".select input");
// A tick stands for a state: if that has changed by the next redraw, the tick is gone.
const identity = (lesson) => `${lesson.id} ${lesson.dataset.state}`;
const TALL = 0.75; // Of the window.

export function makeCurrent(lesson) {
  current()?.classList.remove("current");
  lesson?.classList.add("current");
}

export function goTo(lesson) {
  if (!lesson) return;
  makeCurrent(lesson);
  lesson.focus({ preventScroll: true });
  lesson.scrollIntoView({ block: lesson.offsetHeight > innerHeight * TALL ? "start" : "nearest" });
}

export function move(by) {
  const lessons = all();
  goTo(lessons[lessons.indexOf(current()) + by]);
}

/** Whether all of it shows or, of a tall one, enough to fill most of the window. */
export function inSight(lesson) {
  const { top, bottom, height } = lesson.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight * TALL) - 1;
}

export function select(wanted) {
  for (const lesson of all().filter(box)) box(lesson).checked = wanted(lesson);
  showSelection();
}

export function selectAllOrNone() {
  const ticked = selected();
  const regular = all().filter((lesson) => !("apart" in lesson.dataset));
  const complete = regular.every((lesson) => ticked.includes(lesson));
  select((lesson) => !complete && regular.includes(lesson));
}

export function showSelection() {
  const bar = document.querySelector(".selection");
  if (!bar) return;
  const { length } = selected();
  bar.hidden = !length;
  bar.querySelector("strong").textContent = `${length} selected`;
}

/** Throws if the server is gone, or is a later run that refuses this address. */
export async function fetchPage(address) {
  const response = await fetch(address);
  if (response.status === 403) throw new Error(await response.text());
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

let redraws = 0;

/** Replace the page with the server's latest, all but a search box, which may be in use. Returns the lesson to go on
 * with: one of `preferred` ids, or the current one, or else the nearest that is left. */
export async function redraw(preferred = []) {
  const mine = ++redraws;
  const page = await fetchPage(location.href);
  if (mine !== redraws) return null;

  const ticked = new Set(selected().map(identity));
  const ids = all().map((lesson) => lesson.id);
  const at = Math.max(ids.indexOf(current()?.id), 0);
  const isLibrary = [page, document].every((one) => one.querySelector("#results"));
  for (const part of isLibrary ? [".figures", "#results"] : ["main"]) {
    document.querySelector(part).replaceWith(page.querySelector(part));
  }
  document.title = page.title;

  select((lesson) => ticked.has(identity(lesson)));
  const order = [...preferred, ...ids.slice(at), ...ids.slice(0, at).reverse()];
  const next = order.map((id) => document.getElementById(id)).find(Boolean) ?? all()[0];
  makeCurrent(next);
  return next;
}
