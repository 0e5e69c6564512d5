// Moving through the form and marking it, by keyboard and by mouse.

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
