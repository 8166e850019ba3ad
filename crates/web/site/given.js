// The files that the user drops on the page, or picks.

/** @typedef {{ path: string, content: File }} Given */

const MOST_FILES = 10_000;
/** The program has 4 GiB in all, and a scene takes several times the size of its file. */
const MOST_BYTES = 1 << 30;

/**
 * Adds a file, or all that is in a folder.
 * @param {FileSystemEntry} entry
 * @param {Given[]} found
 * @returns {Promise<void>}
 */
async function collect(entry, found) {
  if (found.length > MOST_FILES) return;
  if (entry.isFile) {
    const content = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    found.push({ path: entry.fullPath.slice(1), content });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  // It gives them a few at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return;
    for (const inner of entries) await collect(inner, found);
  }
}

/**
 * @param {Given[]} files
 * @returns {Given[]}
 */
function withinLimits(files) {
  if (files.length > MOST_FILES) throw new Error(`the page takes at most ${MOST_FILES} files at once`);
  if (files.reduce((bytes, file) => bytes + file.content.size, 0) > MOST_BYTES) {
    throw new Error(`the page takes at most ${MOST_BYTES >> 30} GiB at once; the desktop program takes more`);
  }
  return files;
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<Given[]>}
 */
export async function dropped(transfer) {
  // They can be taken only during the event, and so before anything is awaited.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), content: item.getAsFile() }));
  /** @type {Given[]} */
  const found = [];
  for (const { entry, content } of items) {
    if (entry?.isDirectory) await collect(entry, found);
    else if (content) found.push({ path: content.name, content });
  }
  return withinLimits(found);
}

/**
 * It never answers if the user cancels.
 * @returns {Promise<Given[]>}
 */
export async function picked() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((done) => {
    input.onchange = done;
    input.click();
  });
  return withinLimits([...(input.files ?? [])].map((content) => ({ path: content.name, content })));
}
