// Loads the app, with its progress, or says why it cannot run. It is no module, so that it can say so from a file too.

/** @param {"loading" | "no-webgpu" | "not-served" | "failed" | null} shown */
function cover(shown) {
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== shown;
  /** @type {HTMLElement} */ (document.getElementById("cover")).hidden = shown === null;
}

/** @param {unknown} cause */
function fail(cause) {
  /** @type {HTMLElement} */ (document.getElementById("cause")).textContent = String(cause);
  cover("failed");
}

/**
 * The program, with the bar following its download.
 * @returns {Promise<Response>}
 */
async function download() {
  const response = await fetch("shadowlab_bg.wasm");
  if (!response.ok || !response.body) throw new Error(`the program could not be downloaded (${response.status})`);
  const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
  // A server that compresses it gives the compressed length, so the build writes the true one into the page.
  bar.max = Number(document.body.dataset.wasmBytes);
  const counter = new TransformStream({
    transform(chunk, stream) {
      bar.value += chunk.length;
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

/** @returns {Promise<void>} */
async function start() {
  if (!isSecureContext || location.protocol === "file:") return cover("not-served");
  if (!(await navigator.gpu?.requestAdapter())) return cover("no-webgpu");

  const [program, browser] = await Promise.all([import("./shadowlab.js"), import("./browser.js")]);
  await program.default({ module_or_path: download() });
  const app = new program.Shadowlab();
  Object.assign(window, { shadowlab: app });
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const show = () => app.show(canvas).then(() => canvas.focus());
  await browser.connect(app, () => show().catch(fail));
  await show();
  cover(null);
}

// A panic, or running out of memory, ends the program.
addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && fail(event.error));
addEventListener("unhandledrejection", (event) => event.reason instanceof WebAssembly.RuntimeError && fail(event.reason));
start().catch(fail);
