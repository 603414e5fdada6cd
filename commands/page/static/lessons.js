// The lessons on the page: which one is current, which are selected, and redrawing them from the server.

export const all = () => [...document.querySelectorAll("[data-lesson]")];
export const current = () => document.querySelector("[data-lesson].current");
export const selected = () => all().filter((lesson) => box(lesson)?.checked);

const box = (lesson) => lesson.querySelector(".select input");
// A tick stands for a text: if the text has changed by the next redraw, the tick is gone.
const identity = (lesson) => `${lesson.id} ${lesson.dataset.digest}`;

export function makeCurrent(lesson) {
  current()?.classList.remove("current");
  lesson?.classList.add("current");
}

export function goTo(lesson) {
  if (!lesson) return;
  makeCurrent(lesson);
  lesson.focus({ preventScroll: true });
  lesson.scrollIntoView({ block: lesson.offsetHeight > innerHeight * 0.75 ? "start" : "nearest" });
}

export function move(by) {
  const lessons = all();
  goTo(lessons[lessons.indexOf(current()) + by]);
}

export function inSight(lesson) {
  const { top, bottom } = lesson.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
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

let redraws = 0;

/** Replace part of the page with the server's latest. Returns the lesson to go on with: one of `preferred` ids,
 * or the current one, or else the nearest that is left. */
export async function redraw(part, preferred = []) {
  const mine = ++redraws;
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  if (mine !== redraws) return null;

  const ticked = new Set(selected().map(identity));
  const ids = all().map((lesson) => lesson.id);
  const at = Math.max(ids.indexOf(current()?.id), 0);
  const found = page.querySelector(part) ? part : "main";
  document.querySelector(found).replaceWith(page.querySelector(found));
  document.title = page.title;

  select((lesson) => ticked.has(identity(lesson)));
  const order = [...preferred, ...ids.slice(at), ...ids.slice(0, at).reverse()];
  const next = order.map((id) => document.getElementById(id)).find(Boolean) ?? all()[0];
  makeCurrent(next);
  return next;
}
