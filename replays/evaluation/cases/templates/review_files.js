// Saving the marks to a file, and loading them from one.

const keyOf = (text) => (text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("_");
const namesByKey = new Map([...questions.keys()].map((name) => [keyOf(name), name]));
const verdictSpellings = new Map(Object.entries(JSON.parse(byId("load").dataset.spellings)));
let offered = []; // the marks of the file last loaded that differ from the page's

// Each row's question and rating, from a file that the page saved or from the reviewer's sheet. Null for any other.
function ratingsIn(rows) {
  for (const [index, row] of rows.slice(0, 30).entries()) {
    const [code, question, rating] = ["code", "question", "rating"].map((name) => row.map(keyOf).indexOf(name));
    if (Math.min(code, question, rating) < 0) continue;
    return rows
      .slice(index + 1)
      .map((cells) => [namesByKey.get(keyOf(`${cells[code]},${cells[question]}`)), cells[rating] ?? ""])
      .filter(([name]) => name);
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
function load(tables) {
  offered = [];
  if (!tables) return showLoaded("That file cannot be read here. Save it as CSV UTF-8 or .xlsx.");
  const readings = tables.map(ratingsIn).filter(Boolean);
  if (!readings.length) return showLoaded("That file has no columns named code, question and rating.");
  const ratings = readings.flat();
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
  const tables = await tablesIn(target.files[0]).catch(() => null);
  target.value = ""; // so that the same file can be chosen again
  load(tables);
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
