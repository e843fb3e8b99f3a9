// Zoom and search for the flame graph, and sorting for the tables. The page reads well without it.
"use strict";

const WIDTH = 1200;
const CHARACTER_WIDTH = 7.3;
const LABEL_INSET = 4;
const SHARED_START = 4;
const LEAST_VISIBLE_WIDTH = 0.5;
const FIRST_ROWS = 20;
const byId = (id) => document.getElementById(id);

// Frames come in depth-first order, so the parent of each is the last one in the row below it.
function readFrames() {
  const lastInRow = new Map();
  return Array.from(document.querySelectorAll("#flame g"), (group) => {
    const [title, rect, text] = group.children;
    const number = (name) => Number(rect.getAttribute(name));
    const frame = {
      group, rect, text,
      name: title.textContent.split("\n")[0],
      detail: title.textContent.replace("\n", ": "),
      top: number("y"),
      left: number("x"),
      width: number("width"),
      parent: lastInRow.get(number("y") + number("height") + 1),
    };
    lastInRow.set(number("y"), frame);
    return frame;
  });
}

const labelOf = (frame) => frame ? frame.name.replace(/^probe:/, "") : "";

// Drops the words that the caller's label starts with too.
function ownPart(label, callers) {
  let shared = 0;
  for (let i = 1; i < label.length && label[i - 1] === callers[i - 1]; i++) {
    if (i >= SHARED_START && /^([_:].|.[A-Z])/.test(label.slice(i - 1, i + 1)))
      shared = i;
  }
  return shared ? `\u2026${label.slice(shared)}` : label;
}

function place(frame, left, width) {
  const room = Math.floor((width - 2 * LABEL_INSET) / CHARACTER_WIDTH);
  const whole = labelOf(frame);
  const label = Array.from(whole.length > room ? ownPart(whole, labelOf(frame.parent)) : whole);
  if (label.length > room)
    label.splice(room - 1, label.length, "\u2026");
  frame.rect.setAttribute("x", left);
  frame.rect.setAttribute("width", width);
  frame.text.setAttribute("x", left + LABEL_INSET);
  frame.text.textContent = room < 4 ? "" : label.join("");
}

// Leaves out the rows that hold nothing visible. What is below them stays where it is.
function crop(frames) {
  const svg = document.querySelector("#flame svg");
  const bottom = Number(svg.getAttribute("height"));
  const before = byId("flame").getBoundingClientRect().bottom;
  let top = frames[0].top;
  for (const frame of frames) {
    if (!frame.group.style.display && frame.rect.getAttribute("width") >= LEAST_VISIBLE_WIDTH)
      top = Math.min(top, frame.top);
  }
  svg.setAttribute("viewBox", `0 ${top} ${WIDTH} ${bottom - top}`);
  svg.style.aspectRatio = `${WIDTH} / ${bottom - top}`;
  byId("flame").scrollTop = byId("flame").scrollHeight;
  return byId("flame").getBoundingClientRect().bottom - before;
}

function zoom(frames, focus) {
  const callers = new Set();
  const inside = new Set([focus]);
  const scale = WIDTH / (focus.width || WIDTH);
  for (let frame = focus.parent; frame; frame = frame.parent)
    callers.add(frame);
  for (const frame of frames) {
    if (inside.has(frame.parent))
      inside.add(frame);
    if (inside.has(frame))
      place(frame, (frame.left - focus.left) * scale, frame.width * scale);
    else if (callers.has(frame))
      place(frame, 0, WIDTH);
    frame.group.style.display = inside.has(frame) || callers.has(frame) ? "" : "none";
    frame.group.classList.toggle("caller", callers.has(frame));
  }
  byId("reset").disabled = !focus.parent;
  window.scrollBy(0, crop(frames));
}

// A match inside another adds no time.
function search(frames, words) {
  const covered = new Set();
  let width = 0;
  for (const frame of frames.slice(1)) {
    const matches = words !== "" && frame.name.toLowerCase().includes(words);
    frame.group.classList.toggle("match", matches);
    if (matches && !covered.has(frame.parent))
      width += frame.width;
    if (matches || covered.has(frame.parent))
      covered.add(frame);
  }
  byId("found").textContent = words && `${(100 * width / WIDTH).toFixed(1)}% of the time`;
}

function startFlame() {
  const frames = readFrames();
  for (const frame of frames) {
    frame.group.onclick = () => zoom(frames, frame);
    frame.group.onmouseenter = () => { byId("detail").textContent = frame.detail; };
  }
  byId("reset").onclick = () => zoom(frames, frames[0]);
  byId("search").oninput = (event) => search(frames, event.target.value.trim().toLowerCase());
  crop(frames);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const rows = Array.from(table.tBodies[0].rows);
  const cell = (row) => row.cells[heading.cellIndex];
  rows.sort((a, b) => "value" in cell(a).dataset
    ? cell(b).dataset.value - cell(a).dataset.value
    : cell(a).textContent.localeCompare(cell(b).textContent));
  table.tBodies[0].append(...rows);
  for (const other of heading.parentNode.children)
    other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", "other");
}

function shorten(table) {
  const button = document.createElement("button");
  const toggle = () => {
    button.textContent = table.classList.toggle("short")
      ? `Show all ${table.tBodies[0].rows.length}` : `Show the first ${FIRST_ROWS}`;
  };
  button.className = "more";
  button.onclick = toggle;
  table.after(button);
  toggle();
}

if (byId("flame"))
  startFlame();
for (const table of document.querySelectorAll("table")) {
  if (table.tBodies[0].rows.length > FIRST_ROWS)
    shorten(table);
}
for (const heading of document.querySelectorAll("th")) {
  const row = heading.closest("table").tBodies[0].rows[0];
  heading.onclick = () => sortBy(heading);
  if (row && !("value" in row.cells[heading.cellIndex].dataset))
    heading.classList.add("text");
}
