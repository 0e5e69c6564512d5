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

// Keeping the marks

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

// Starting up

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
