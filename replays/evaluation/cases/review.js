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
const openQuestions = () => [...questions.keys()].filter((name) => !markOf(name));

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    byId("unkept").hidden = false;
  }
}

function display(name, mark) {
  for (const button of questions.get(name)) button.checked = button.value === mark;
}

function enter(name, mark) {
  display(name, mark);
  withStorage((storage) => storage.setItem(`ceosim,${name}`, mark));
}

function showProgress(remark = "") {
  const done = questions.size - openQuestions().length;
  Object.assign(document.querySelector("progress"), { max: questions.size, value: done });
  byId("status").textContent = `${done} of ${questions.size} done. ${remark}`;
  byId("next").style.display = done === questions.size ? "none" : "";
}

function restore() {
  withStorage((storage) => questions.forEach((_, name) => display(name, storage.getItem(`ceosim,${name}`))));
  showProgress();
}

document.addEventListener("change", ({ target }) => {
  if (target.type !== "radio") return;
  for (const rival of target.closest(".ranking")?.querySelectorAll(":checked") ?? []) {
    if (rival !== target && rival.value === target.value) enter(rival.name, "");
  }
  enter(target.name, target.value);
  showProgress();
});

byId("next").addEventListener("click", () => {
  const [button] = questions.get(openQuestions()[0]);
  button.scrollIntoView({ block: "center" });
  button.focus();
});

byId("save").addEventListener("click", () => {
  const rows = ["code,question,rating", ...[...questions.keys()].map((name) => `${name},${markOf(name)}`)];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${rows.join("\r\n")}\r\n`], { type: "text/csv" }));
  link.download = `ratings-${rows[1].split(",")[0]}.csv`;
  link.click();
  showProgress(openQuestions().length ? "Saved, but not finished." : "Saved. Send the file to the organiser.");
});

byId("load").addEventListener("change", async ({ target }) => {
  if (!target.files.length) return;
  const rows = (await target.files[0].text()).split(/\r?\n/).map((line) => line.split(","));
  const marks = rows
    .map(([code, question, mark]) => [`${code},${question}`, mark])
    .filter(([name, mark]) => questions.get(name)?.some((button) => button.value === mark));
  for (const [name, mark] of marks) enter(name, mark);
  byId("loaded").textContent = marks.length ? `Marks loaded: ${marks.length}.` : "That file has no marks for this page.";
  showProgress();
});

addEventListener("storage", restore); // the same form, open in another tab
restore();
