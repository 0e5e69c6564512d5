// Reading a sheet as rows of text. The page loads nothing from elsewhere, so it has no library for this.

// The tables that a file may hold: a workbook's worksheets, or CSV as read with each separator. Null if it is neither.
async function tablesIn(file) {
  const text = await file.text();
  if (text.startsWith("PK\x03\x04")) return worksheets(await file.arrayBuffer());
  return text.includes("\0") ? null : [...",;\t|"].map((separator) => csvRows(text, separator));
}

function csvRows(text, separator) {
  const cell = new RegExp(` *(?:"([^"]*(?:""[^"]*)*)" *|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cell)) {
    rows.at(-1).push((quoted ?? plain).trim());
    if (end !== separator) rows.push([]);
  }
  return rows;
}

async function worksheets(buffer) {
  const parts = zipParts(buffer);
  const paths = [...parts.keys()].filter((path) => /^xl\/worksheets\/[^/]+\.xml$/.test(path));
  if (!paths.length) return null;
  const within = (element, tag) => [...element.getElementsByTagNameNS("*", tag)];
  const elements = async (path, tag) =>
    parts.has(path) ? within(new DOMParser().parseFromString(await parts.get(path)(), "text/xml"), tag) : [];
  const textOf = (element) => within(element, "t").map((piece) => piece.textContent).join("");
  const shared = (await elements("xl/sharedStrings.xml", "si")).map(textOf);

  function cellsOf(row) {
    const cells = [];
    for (const cell of within(row, "c")) {
      const letters = cell.getAttribute("r")?.match(/[A-Z]/g) ?? [];
      const column = letters.reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) || cells.length + 1;
      const value = within(cell, "v")[0]?.textContent ?? textOf(cell);
      cells[column - 1] = (cell.getAttribute("t") === "s" ? shared[value] : value).trim();
    }
    return cells;
  }

  return Promise.all(paths.map(async (path) => (await elements(path, "row")).map(cellsOf)));
}

// A function that gives each packed file's text, by its path. The offsets are those of the zip format.
function zipParts(buffer) {
  const view = new DataView(buffer);
  const short = (at) => view.getUint16(at, true);
  const long = (at) => view.getUint32(at, true);
  const [END_OF_DIRECTORY, DIRECTORY_ENTRY] = [0x06054b50, 0x02014b50];
  let end = buffer.byteLength - 22;
  while (long(end) !== END_OF_DIRECTORY) end -= 1;
  const parts = new Map();
  let entry = long(end + 16);
  while (long(entry) === DIRECTORY_ENTRY) {
    const [isDeflated, size, pathLength, header] = [short(entry + 10), long(entry + 20), short(entry + 28), long(entry + 42)];
    const start = header + 30 + short(header + 26) + short(header + 28);
    const packed = new Blob([buffer.slice(start, start + size)]);
    const path = new TextDecoder().decode(buffer.slice(entry + 46, entry + 46 + pathLength));
    const inflated = () => new Response(packed.stream().pipeThrough(new DecompressionStream("deflate-raw")));
    parts.set(path, () => (isDeflated ? inflated() : packed).text());
    entry += 46 + pathLength + short(entry + 30) + short(entry + 32);
  }
  return parts;
}
