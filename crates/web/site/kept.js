// The files that the browser keeps from one visit to the next, in IndexedDB. All tabs share them, as programs share a disk.

/** @typedef {{ path: string, content: Blob, keptAt: number }} Kept */

/** Past this, the scenes that were given longest ago are let go. The last to be given, presets and filters always stay. */
const MOST_BYTES = 256 << 20;
const FILES = "files";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<IDBDatabase>} */
async function open() {
  const request = indexedDB.open("shadowlab");
  request.onupgradeneeded = () => request.result.createObjectStore(FILES, { keyPath: "path" });
  return answer(request);
}

const database = open();
const otherTabs = new BroadcastChannel("shadowlab files");

/**
 * @param {(files: IDBObjectStore) => unknown} change
 * @returns {Promise<unknown>}
 */
async function commit(change) {
  const transaction = (await database).transaction(FILES, "readwrite");
  change(transaction.objectStore(FILES));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * @param {Kept[]} files
 * @returns {Promise<unknown>}
 */
export function put(files) {
  otherTabs.postMessage(files.filter(isWork));
  return commit((kept) => files.forEach((file) => kept.put(file)));
}

/**
 * A file, or a folder with all that is in it.
 * @param {string} path
 * @returns {Promise<unknown>}
 */
export function remove(path) {
  // "0" is the letter after the slash.
  const inFolder = IDBKeyRange.bound(`${path}/`, `${path}0`, false, true);
  return commit((kept) => [path, inFolder].forEach((key) => kept.delete(key)));
}

/**
 * Whether it may be the only copy of something that the user has made.
 * @param {Kept} file
 * @returns {boolean}
 */
function isWork(file) {
  return /\.(ron|wgsl)$/i.test(file.path);
}

/**
 * @param {(files: Kept[]) => unknown} take It is also given the presets and filters that other tabs write later.
 * @returns {Promise<unknown>}
 */
export async function load(take) {
  /** @type {Kept[]} */
  const files = await answer((await database).transaction(FILES).objectStore(FILES).getAll());
  const scenes = files.filter((file) => !isWork(file)).sort((a, b) => b.keptAt - a.keptAt);
  const lastGivenAt = scenes.find((file) => /\.(glb|gltf|obj)$/i.test(file.path))?.keptAt ?? 0;
  let bytes = 0;
  const surplus = scenes.filter((file) => (bytes += file.content.size) > MOST_BYTES && file.keptAt < lastGivenAt);
  await commit((kept) => surplus.forEach((file) => kept.delete(file.path)));
  otherTabs.onmessage = (message) => take(message.data);
  return take(files.filter((file) => !surplus.includes(file)));
}
