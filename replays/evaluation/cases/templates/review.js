"use strict";

// A question's name is "code,question". Codes are unique to a form, so forms cannot mix in the browser's storage.
const questions = new Map(
  [...document.querySelectorAll(".question")].map((row) => {
    const buttons = [...row.querySelectorAll("input")];
    return [buttons[0].name, buttons];
  }),
);
const byId = (id) => document.getElementById(id);
const markOf = (name) => questions.get(name).find((button) => button.checked)?.value ?? "";
const rowOf = (name) => questions.get(name)[0].closest(".question");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The marks

const STORAGE_PREFIX = "ceosim,";
const marks = new Map(); // by name. The buttons alone would not do: a click has changed them before it is heard of
const undoSteps = [];
let isUnsaved = false;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    for (const warning of document.querySelectorAll(".unkept")) warning.hidden = false;
  }
}

function display(name, mark) {
  for (const button of questions.get(name)) button.checked = button.value === mark;
  marks.set(name, markOf(name));
}

function store(changes) {
  for (const [name, mark] of changes) {
    display(name, mark);
    withStorage((storage) => storage.setItem(STORAGE_PREFIX + name, mark));
  }
  isUnsaved = true;
}

// Makes changes, each a name and a mark, as one step that can be undone.
function enter(changes) {
  const real = changes.filter(([name, mark]) => marks.get(name) !== mark);
  if (!real.length) return;
  undoSteps.push(real.map(([name]) => [name, marks.get(name)]));
  store(real);
  showProgress();
}

function undo() {
  const step = undoSteps.pop();
  if (!step) return;
  store(step);
  if (step.length === 1) goTo(rowOf(step[0][0]));
  showProgress(`Undid ${counted(step.length, "mark")}.`);
}

// Progress

// A rank is never taken from an answer because another is given it. The two stay open until the reviewer decides.
function tiedIn(ranking) {
  const given = [...ranking.querySelectorAll(":checked")];
  return given.filter((one) => given.some((other) => other !== one && other.value === one.value));
}

function openQuestions() {
  const tied = new Set([...document.querySelectorAll(".ranking")].flatMap(tiedIn).map((button) => button.name));
  return [...questions.keys()].filter((name) => !marks.get(name) || tied.has(name));
}

function showTies() {
  const cases = [];
  for (const ranking of document.querySelectorAll(".ranking")) {
    const places = [...new Set(tiedIn(ranking).map((button) => button.value))];
    const warning = ranking.querySelector(".tie");
    warning.textContent = places.length ? `More than one answer has place ${places.join(" and ")}.` : "";
    if (places.length) cases.push(ranking.dataset.case);
  }
  return cases.length ? `Tied ranks in case ${cases.join(", ")}.` : "";
}

function showProgress(remark = "") {
  const done = questions.size - openQuestions().length;
  Object.assign(document.querySelector("progress"), { max: questions.size, value: done });
  byId("status").textContent = [`${done} of ${questions.size} done.`, showTies(), remark].filter(Boolean).join(" ");
  byId("next").hidden = done === questions.size;
  byId("undo").disabled = !undoSteps.length;
}

// The keyboard

const stops = [...document.querySelectorAll(".prose, .question")];
const TWO_DIGITS_MILLISECONDS = 1000;
let lastTyped = {};

function goTo(stop) {
  const target = stop.querySelector(":checked") ?? stop.querySelector("input") ?? stop;
  target.focus({ preventScroll: true });
  const { top, bottom } = stop.getBoundingClientRect();
  if (top < 0 || bottom > lowestVisible()) stop.scrollIntoView({ block: target === stop ? "start" : "center" });
}

function lowestVisible() {
  return document.querySelector(".toolbar").getBoundingClientRect().top;
}

// Whether a text goes on out of sight, so that the arrow should scroll it before it moves on.
function hasMoreToRead(stop, step) {
  const { top, bottom } = stop.getBoundingClientRect();
  return stop.matches(".prose") && (step > 0 ? bottom > lowestVisible() : top < 0);
}

// The choice that a key stands for: a digit, the second digit of a rank, or a verdict's first letter.
function typedChoice(name, { key, timeStamp }) {
  const buttons = questions.get(name);
  const isSecond = lastTyped.name === name && timeStamp - lastTyped.timeStamp < TWO_DIGITS_MILLISECONDS;
  const both = isSecond && buttons.find((button) => button.value === lastTyped.key + key);
  lastTyped = { name, key, timeStamp };
  return both || buttons.find((button) => button.value[0] === key.toLowerCase());
}

function chosenByKey(button, event) {
  const buttons = questions.get(button.name);
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  return step ? (buttons[buttons.indexOf(button) + step] ?? button) : typedChoice(button.name, event);
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key === "z" && !event.altKey) undo();
    return;
  }
  const stop = target.closest(".prose, .question");
  if (!stop) return;
  // A browser would let Up and Down change the mark, though they are pressed to move on.
  const step = { ArrowUp: -1, ArrowDown: 1, Enter: 1 }[key];
  if (step) {
    if (key !== "Enter" && hasMoreToRead(stop, step)) return;
    event.preventDefault();
    const next = stops[stops.indexOf(stop) + step];
    if (next) goTo(next);
    else if (step > 0 && !event.repeat) byId("save").focus();
  } else if (target.type === "radio") {
    const chosen = chosenByKey(target, event);
    if (!chosen) return;
    event.preventDefault();
    chosen.focus();
    enter([[chosen.name, chosen.value]]);
  }
});

// After a mark by mouse or finger, the keys scroll the page as they did before it.
document.addEventListener("click", ({ target, detail }) => {
  if (target.type === "radio" && detail) target.blur();
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "radio") enter([[target.name, target.value]]);
});

// Saving and loading

const keyOf = (text) => (text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("_");
const namesByKey = new Map([...questions.keys()].map((name) => [keyOf(name), name]));
const verdictSpellings = new Map(Object.entries(JSON.parse(byId("load").dataset.spellings)));
let offered = []; // the marks of the file last loaded that differ from the page's

function csvRows(text, separator) {
  const cell = new RegExp(` *(?:"([^"]*(?:""[^"]*)*)" *|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cell)) {
    rows.at(-1).push((quoted ?? plain).trim());
    if (end !== separator) rows.push([]);
  }
  return rows;
}

// Each row's question and rating, from a file that the page saved or from the reviewer's sheet. Null for any other.
function ratingsIn(text) {
  for (const separator of ",;\t|") {
    const rows = csvRows(text, separator);
    for (const [index, row] of rows.slice(0, 30).entries()) {
      const [code, question, rating] = ["code", "question", "rating"].map((name) => row.map(keyOf).indexOf(name));
      if (Math.min(code, question, rating) < 0) continue;
      return rows
        .slice(index + 1)
        .map((cells) => [namesByKey.get(keyOf(`${cells[code]},${cells[question]}`)), cells[rating] ?? ""])
        .filter(([name]) => name);
    }
  }
  return null;
}

// A spreadsheet may have made 4 into 4.0, 4,0 or 4.00E+00.
function asMark(name, rating) {
  const typed = rating.normalize("NFKC").toLowerCase().replace(/\.$/, "").replace(/^0*(\d+)([.,]0+)?(e\+?0+)?$/, "$1");
  const mark = verdictSpellings.get(typed) ?? typed;
  return questions.get(name).some((button) => button.value === mark) ? mark : null;
}

function showLoaded(message, details = []) {
  byId("loaded").textContent = message;
  const items = details.map((text) => Object.assign(document.createElement("li"), { textContent: text }));
  byId("details").replaceChildren(...items);
  byId("replace").hidden = !offered.length;
}

// A file only fills in blanks. Nothing says whether it is older or newer than the page, so the reviewer chooses.
function load(text) {
  offered = [];
  if (text.includes("\0")) return showLoaded("That file is a workbook or other non-CSV file. Save it as CSV UTF-8.");
  const ratings = ratingsIn(text);
  if (!ratings) return showLoaded("That file has no columns named code, question and rating.");
  if (!ratings.length) return showLoaded("That file belongs to another reviewer or another review.");
  const found = new Map();
  const unread = [];
  for (const [name, rating] of ratings.filter(([, rating]) => rating)) {
    const mark = asMark(name, rating);
    if (mark && (found.get(name) ?? mark) === mark) found.set(name, mark);
    else unread.push(`${rowOf(name).dataset.title}: “${rating.slice(0, 40)}” is ${mark ? "a second" : "not a"} mark.`);
  }
  if (!found.size && !unread.length) return showLoaded("That is your form, but nothing is filled in yet.");
  const added = [...found].filter(([name]) => !marks.get(name));
  offered = [...found].filter(([name, mark]) => marks.get(name) && marks.get(name) !== mark);
  enter(added);
  const sentences = [
    `Marks loaded: ${added.length}.`,
    offered.length && `The file differs on ${counted(offered.length, "mark")}, and the page's were kept.`,
    unread.length && `Could not read ${counted(unread.length, "mark")}.`,
  ];
  const differences = offered.map(
    ([name, mark]) => `${rowOf(name).dataset.title}: ${marks.get(name)} here, ${mark} in the file.`,
  );
  showLoaded(sentences.filter(Boolean).join(" "), [...unread, ...differences]);
}

byId("load").addEventListener("change", async ({ target }) => {
  if (!target.files.length) return;
  const text = await target.files[0].text();
  target.value = ""; // so that the same file can be chosen again
  load(text);
});

byId("replace").addEventListener("click", () => {
  const taken = offered;
  offered = [];
  enter(taken);
  showLoaded(`Took ${counted(taken.length, "mark")} from the file. Undo puts yours back.`);
});

byId("save").addEventListener("click", () => {
  const rows = ["code,question,rating", ...[...questions.keys()].map((name) => `${name},${markOf(name)}`)];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${rows.join("\r\n")}\r\n`], { type: "text/csv" }));
  link.download = `ratings-${rows[1].split(",")[0]}.csv`;
  link.click();
  isUnsaved = false;
  showProgress(openQuestions().length ? "Saved, but not finished." : "Saved. Send the file to the organiser.");
});

byId("next").addEventListener("click", () => goTo(rowOf(openQuestions()[0])));
byId("undo").addEventListener("click", undo);

addEventListener("beforeunload", (event) => {
  if (isUnsaved && !byId("unkept").hidden) event.preventDefault();
});

// The same form may be open in another tab. Storage that is cleared takes nothing from this one, which fills it again.
addEventListener("storage", ({ key, newValue }) => {
  const name = key?.slice(STORAGE_PREFIX.length);
  if (key === null) store([...marks].filter(([, mark]) => mark));
  else if (questions.has(name) && newValue !== null) display(name, newValue);
  showProgress();
});

for (const name of questions.keys()) marks.set(name, "");
withStorage((storage) => {
  for (const name of questions.keys()) display(name, storage.getItem(STORAGE_PREFIX + name));
  // Storage that is full can be read but not written.
  storage.setItem(STORAGE_PREFIX, "");
  storage.removeItem(STORAGE_PREFIX);
});
showProgress();
