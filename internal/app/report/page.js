// Filters and pages the transcripts. Texts reach the page only as text nodes.
"use strict";
const PAGE = 20; // only one page is ever in the document, so a large run opens quickly
const EVENTS = 100;
const byId = (id) => document.getElementById(id);
const { arms, axes, stamps, meanings, tasks, texts, images } = JSON.parse(byId("data").textContent);

// An arm that was not played at all gets no column, and is no change in every case.
const present = [...arms.keys()].filter((arm) => tasks.some((task) => task.plays[arm]));
const candidates = present.filter((arm) => arm !== 0);
const scored = [...axes.keys()].filter((axis) => !axes[axis].builtIn);
const scenes = [...new Set(tasks.map((task) => task.scene))];
const radios = [...document.querySelectorAll("input[name=show]")];
let view, shown, page;

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function stamp(name) {
  const node = el("span", "stamp", name);
  node.tabIndex = 0;
  node.dataset.meaning = meanings[name];
  return node;
}

const stamped = (list) => list.flatMap((name) => [" ", stamp(name)]);
const spell = (x) => (Number.isInteger(x) || Math.abs(x) >= 1000 ? String(Math.round(x)) : String(Number(x.toPrecision(4))));

// gain is above 0 where the arm did better than the incumbent, and NaN where only one has a score.
function gain(task, arm, axis) {
  const before = task.plays[0]?.v?.[axis], after = task.plays[arm]?.v?.[axis];
  // Only the candidate has a score from votes: its share of them. The incumbent has the rest.
  if (axes[axis].pairwise) return after === undefined ? 0 : after - (1 - after);
  return before === after || Math.abs(after - before) < 1e-12 ? 0 : axes[axis].sign * (after - before);
}

const anyGain = (test) => (task) => view.candidates.some((arm) => view.axes.some((axis) => test(gain(task, arm, axis))));
const filters = {
  all: () => true,
  changed: anyGain((x) => x !== 0),
  better: anyGain((x) => x > 0),
  worse: anyGain((x) => x < 0),
  reworded: (task) => view.candidates.some((arm) => task.plays[arm]?.t !== task.plays[0]?.t),
  unfinished: (task) => view.arms.some((arm) => task.plays[arm]?.s !== "done"),
};

let lowered; // made on the first search
function searcher(query) {
  if (!query) return () => true;
  lowered ??= texts.map((text) => `${text.h}\n${text.t ?? ""}`.toLowerCase());
  const hit = lowered.map((text) => text.includes(query));
  const holds = (play) => play && (hit[play.t] || hit[play.r] || play.e?.some(([, text]) => hit[text]) || Object.values(play.w ?? {}).some((why) => hit[why]));
  return (task) => `${task.scene}/${task.case}`.toLowerCase().includes(query) || view.arms.some((arm) => holds(task.plays[arm]));
}

function event(label, number) {
  const { h: head, c: cut, t: tail } = texts[number];
  const body = el("pre", "", head);
  if (cut) body.append(el("span", "cut", `[${cut} bytes left out]`), tail ?? "");
  return el("div", "event", el("small", "", cut ? `${label} (shortened)` : label), body);
}

const events = (list) => list.map(([label, text]) => event(texts[label].h, text));

// eventsFrom draws a long transcript a stretch at a time.
function eventsFrom(list, from) {
  const to = from + EVENTS, parts = events(list.slice(from, to));
  if (to >= list.length) return parts;
  const more = el("button", "event", `Show more (${list.length - to} left)`);
  more.onclick = () => more.replaceWith(...eventsFrom(list, to));
  return [...parts, more];
}

function score(task, arm, axis) {
  const value = task.plays[arm].v?.[axis];
  if (value === undefined) return [];
  const change = arm !== 0 && view.axes.includes(axis) ? gain(task, arm, axis) : 0;
  const [tone, word] = change > 0 ? ["pass", " (better)"] : change < 0 ? ["fail", " (worse)"] : ["", ""];
  const kind = axes[axis].pairwise ? " (judged, share of the votes)" : axes[axis].judged ? " (judged)" : "";
  return [el("span", `score ${tone}`, `${axes[axis].name}${kind} `, el("b", "", spell(value) + word))];
}

function column(task, arm) {
  const play = task.plays[arm], title = el("h4", "wait", arms[arm].name);
  if (!play) return el("div", "play", el("div", "", title), el("p", "quiet", "Not played."));
  if (play.s && play.s !== "done") title.append(" ", el("span", "outcome", play.s));
  const said = play.e ?? [], parts = eventsFrom(said, 0);
  if (play.t && !said.some(([, text]) => text === play.t)) parts.push(event("reply", play.t));
  if (play.r) parts.push(event("reason", play.r));
  for (const [axis, why] of Object.entries(play.w ?? {})) {
    if (why !== play.r) parts.push(event(`${axes[axis].judged ? "the judge, " : ""}on ${axes[axis].name}`, why));
  }
  if (!parts.length) parts.push(el("p", "quiet", "No transcript was recorded."));
  const scores = [...axes.keys()].flatMap((axis) => score(task, arm, axis));
  const head = el("div", "", title, el("p", "scores", ...(scores.length ? scores : ["no scores"]), ...stamped(arms[arm].stamps)));
  return el("div", "play", head, el("div", "", ...parts));
}

// figure shows an image small, and at the page's width after a click.
function figure(name, n) {
  if (!images[name]) return el("p", "quiet", `Image ${n + 1} is not shown: ${name}`);
  const image = el("img", "");
  image.src = images[name];
  image.alt = `image ${n + 1} of the question`;
  const button = el("button", "", image);
  button.onclick = () => button.classList.toggle("large");
  return button;
}

function card(task) {
  const title = el("h3", "", task.case ? `${task.scene}/${task.case} ` : `${task.scene} `, el("span", "quiet", `seed ${task.seed}`));
  const figures = task.images ? [el("div", "images", ...task.images.map(figure))] : [];
  return el("article", "card task", title, ...figures, el("div", "plays", ...view.arms.map((arm) => column(task, arm))));
}

function draw() {
  const from = page * PAGE, to = Math.min(from + PAGE, shown.length);
  byId("tasks").replaceChildren(...shown.slice(from, to).map(card));
  byId("count").replaceChildren(shown.length ? `${from + 1}–${to} of ${shown.length}, one for each case and seed` : "Nothing matches.", ...stamped(stamps));
  byId("foot").hidden = shown.length <= PAGE;
  for (const button of document.querySelectorAll("[data-step]")) {
    button.disabled = button.dataset.step < 0 ? page === 0 : to === shown.length;
  }
}

function filter() {
  const chosen = (id, all) => (byId(id).value === "" ? all : [Number(byId(id).value)]);
  view = { candidates: chosen("arm", candidates), axes: chosen("axis", scored) };
  view.arms = present.filter((arm) => arm === 0 || view.candidates.includes(arm));
  const scene = scenes[byId("scene").value], found = searcher(byId("search").value.trim().toLowerCase());
  const among = tasks.filter((task) => (scene === undefined || task.scene === scene) && found(task));
  for (const radio of radios) {
    const passing = among.filter(filters[radio.id]);
    radio.nextElementSibling.textContent = passing.length;
    if (radio.checked) shown = passing;
  }
  page = 0;
  draw();
}

function offer(id, values, name) {
  for (const value of values) byId(id).add(new Option(name(value), value));
  byId(id).hidden = values.length < 2;
}

offer("arm", candidates, (arm) => arms[arm].name);
offer("scene", [...scenes.keys()], (scene) => scenes[scene]);
offer("axis", candidates.length ? [...axes.keys()] : [], (axis) => axes[axis].name);
for (const id of ["changed", "better", "worse", "reworded"]) byId(id).parentNode.hidden = !candidates.length;

byId("preambles").hidden = !arms.some((arm) => arm.preamble.length);
for (const { name, preamble } of arms) {
  byId("preambles").lastChild.append(el("div", "play", el("h4", "", name), ...(preamble.length ? events(preamble) : [el("p", "quiet", "None.")])));
}

byId("filters").addEventListener("input", filter);
for (const button of document.querySelectorAll("[data-step]")) {
  button.onclick = () => {
    page += Number(button.dataset.step);
    draw();
    if (button.parentNode.id === "foot") byId("filters").scrollIntoView();
  };
}
filter();
