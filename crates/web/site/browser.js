// What the app asks of the browser. `src/browser.rs` declares these functions for Rust.

import * as given from "./given.js";
import * as kept from "./kept.js";

/** @type {import("./shadowlab.js").Shadowlab} */
let app;
/** @type {() => void} */
let showAgain;
/**
 * The folders that other tabs had claimed when this one opened.
 * @type {(string | undefined)[]}
 */
let claimedByOthers = [];
let hasFailedToKeep = false;

/**
 * Gives the app the files that were kept, and any that come later.
 * @param {typeof app} started
 * @param {() => void} onLostDevice
 * @returns {Promise<void>}
 */
export async function connect(started, onLostDevice) {
  [app, showAgain] = [started, onLostDevice];
  try {
    claimedByOthers = (await navigator.locks.query()).held?.map((lock) => lock.name) ?? [];
    await kept.load(add);
  } catch {
    // The browser keeps nothing for this page. That is said once there is something to keep.
  }
  addEventListener("drop", (event) => event.dataTransfer && open(given.dropped(event.dataTransfer)), { capture: true });
  // The app has a search of its own.
  addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "f" && event.preventDefault(), {
    capture: true,
  });
}

/**
 * @param {{ path: string, content: Blob }[]} files
 * @returns {Promise<void>}
 */
async function add(files) {
  // All are added at one moment, so that a scene is never read with only some of its parts.
  const contents = await Promise.all(files.map((file) => file.content.arrayBuffer()));
  files.forEach((file, place) => app.addFile(file.path, new Uint8Array(contents[place])));
}

/**
 * @param {Promise<given.Given[]>} coming
 * @returns {Promise<void>}
 */
async function open(coming) {
  try {
    const keptAt = Date.now();
    // A browser cannot read a file again once it has changed on the disk, so a copy is kept.
    const copy = async (/** @type {given.Given} */ { path, content }) => ({
      path,
      content: new Blob([await content.arrayBuffer()]),
      keptAt,
    });
    const files = await Promise.all((await coming).map(copy));
    await add(files);
    app.openFiles(files.map((file) => file.path));
    kept.put(files).catch(warnOfLoss);
  } catch (error) {
    app.warn(`That cannot be opened: ${error instanceof Error ? error.message : error}`);
  }
}

/** @param {unknown} cause */
function warnOfLoss(cause) {
  if (!hasFailedToKeep) app.warn(`This browser will not keep your work through a reload, so save it first: ${cause}`);
  hasFailedToKeep = true;
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function keep(path, bytes) {
  kept.put([{ path, content: new Blob([bytes]), keptAt: Date.now() }]).catch(warnOfLoss);
}

/** @param {string} path */
export function forget(path) {
  kept.remove(path).catch(warnOfLoss);
}

/**
 * Makes a folder this tab's until it closes, unless it is another's.
 * @param {string} folder
 * @returns {boolean}
 */
export function claim(folder) {
  if (claimedByOthers.includes(folder)) return false;
  navigator.locks.request(folder, { ifAvailable: true }, () => new Promise(() => {})).catch(warnOfLoss);
  return true;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function pick() {
  open(given.picked());
}

/**
 * The page's address, with nothing after it.
 * @returns {string}
 */
export function site() {
  return location.origin + location.pathname;
}

/** @returns {string} */
export function fragment() {
  return location.hash;
}

/** @param {string} fragment */
export function setFragment(fragment) {
  history.replaceState(null, "", site() + fragment);
}

/**
 * Where this tab was before it was reloaded.
 * @returns {string | undefined}
 */
export function bookmark() {
  try {
    return sessionStorage.getItem("bookmark") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} bookmark */
export function setBookmark(bookmark) {
  // The app cannot be called while it is calling.
  Promise.resolve()
    .then(() => sessionStorage.setItem("bookmark", bookmark))
    .catch(warnOfLoss);
}

/**
 * @param {string} title
 * @param {string} summary
 */
export function describe(title, summary) {
  const status = /** @type {HTMLElement} */ (document.getElementById("summary"));
  if (document.title !== title) document.title = title;
  if (status.textContent !== summary) status.textContent = summary;
}

export function reportLostDevice() {
  setTimeout(showAgain);
}
