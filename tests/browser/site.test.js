// What someone with only the site can do. Every test also fails on an error in the console, or a request to elsewhere.

import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { DIST, Site, Tab, changedShare } from "./support.js";

const site = await Site.open();
after(() => site.close());

/** A slab over a floor. */
const LEVEL = `o floor
v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4
o slab
v -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\nf 5 6 7 8
`;
/** Small and with a hard sun, so that its truth is soon traced. */
const QUICK = `(
  version: 2,
  settings: (filter: Basic(), projection: OneMap(), map: (resolution: 256)),
  frame: (320, 240),
  lights: [(emitter: Sun(direction: (0.6, -0.5, 0.3), size: 0.0))],
)`;

/**
 * @param {string} fragment
 * @returns {Promise<Tab>}
 */
async function visit(fragment) {
  const tab = await site.visitor();
  await tab.page.goto(site.address + fragment);
  return tab;
}

/** @returns {Promise<Tab>} */
async function onShapes() {
  const tab = await visit("#scene=shapes&preset=basic");
  await tab.says(/^Basic: (drawn|error)/);
  await tab.drop({ "quick.ron": QUICK });
  await tab.waitFor("the preset", async () => (await tab.page.title()).startsWith("quick.ron"));
  await tab.errorOf("Basic");
  return tab;
}

test("the site is under 8 MB compressed", async () => {
  const files = await Promise.all((await readdir(DIST)).map((name) => readFile(new URL(name, DIST))));
  assert.ok(files.reduce((bytes, file) => bytes + gzipSync(file).length, 0) < 8e6);
});

test("it shows its progress as it loads, and says what to do without WebGPU", async () => {
  const tab = await site.visitor();
  await tab.page.route("**/*.wasm", () => {});
  await tab.page.goto(site.address);
  assert.ok(await tab.page.getByRole("progressbar").isVisible());
  await tab.page.addInitScript("delete Navigator.prototype.gpu");
  await tab.page.reload();
  await tab.page.getByText("This browser has no WebGPU").waitFor();
  assert.ok(await tab.page.getByText("Open this page in a current").isVisible());
  await tab.close();
});

test("each of the five basic variants changes the picture, and gets its own error", async () => {
  const tab = await onShapes();
  const [pictures, errors] = [[await tab.picture()], [await tab.errorOf("Basic")]];
  for (const [dropdown, option, technique] of [
    ["Filter", "PCF", "PCF"],
    ["Filter", "VSM", "VSM"],
    ["Filter", "ESM", "ESM"],
    ["Filter", "Basic", ""],
    ["Bias", "None", "Basic"],
    ["Bias", "Normal offset", "Basic"],
  ]) {
    await tab.click(dropdown, "ComboBox");
    await tab.click(option);
    if (!technique) continue;
    const [error, picture] = [await tab.errorOf(technique), await tab.picture()];
    assert.ok(changedShare(picture, pictures[pictures.length - 1]) > 0.002, option);
    assert.ok(error > 0 && !errors.includes(error), `${option}: ${error} after ${errors}`);
    pictures.push(picture);
    errors.push(error);
  }
  assert.ok(errors[4] > 3 * errors[5], `a normal offset cures acne: ${errors}`);
  await tab.close();
});

test("rays are traced, alone and after a map, and are nearer to the truth than the map is", async () => {
  const tab = await onShapes();
  const ofMap = await tab.errorOf("Basic");
  for (const method of ["Rays", "Hybrid"]) {
    await tab.click("Method", "ComboBox");
    await tab.click(method);
    assert.ok((await tab.errorOf(method)) < ofMap / 10);
  }
  await tab.close();
});

test("a lesson opens from its address, and so does another that is typed over it", async () => {
  const tab = await visit("#lesson=acne");
  await tab.widget("Lesson", "Button");
  await tab.page.goto(`${site.address}#lesson=akne`);
  await tab.says(/did you mean `acne`/);
  await tab.close();
});

test("a level is dropped, advised on, tuned, kept through a reload, downloaded, and sent as a link", async () => {
  const sender = await onShapes();
  await sender.drop({ "level.obj": LEVEL });
  await sender.waitFor("the level", async () => (await sender.page.title()).startsWith("level.obj"));
  await sender.drop({ "quick.ron": QUICK });
  await sender.waitFor("the preset", async () => (await sender.page.title()).startsWith("quick.ron – level.obj"));
  await sender.click("Bias", "ComboBox");
  await sender.click("None");
  const withAcne = await sender.errorOf("Basic");
  await sender.says(/mainly acne/);
  await sender.waitFor("advice", async () => (await sender.widgets()).some(({ label }) => label.startsWith("Apply")));

  await sender.pick("Sweep and tune", "Tune");
  await sender.widget("Compare before and after", "Button");
  const tuned = await sender.errorOf("[^:]+");
  assert.ok(tuned < withAcne / 5, `${withAcne} % was tuned to ${tuned} %`);

  await sender.page.reload();
  assert.equal(await sender.errorOf("[^:]+"), tuned);
  assert.match(await sender.page.title(), /^\* quick.ron – level.obj/);
  assert.equal(PNG.sync.read(await sender.download("Save picture…")).width, 320);
  assert.match(String(await sender.download("Save report…")), /Shadows in level/);
  assert.match(String(await sender.download("Save preset as…")), /scene: File\("level.obj"\)/);
  const link = await sender.copyLink();
  assert.equal(sender.page.url(), link);
  await sender.close();

  const reader = await visit(new URL(link).hash);
  await reader.says(/This link is for level.obj/);
  await reader.click("Open the file…");
  await reader.drop({ "level.obj": LEVEL });
  await reader.waitFor("the level", async () => (await reader.page.title()).startsWith("level.obj"));
  assert.equal(await reader.errorOf("[^:]+"), tuned);
  await reader.close();
});

test("a dropped path is measured, its worst frame shows its flicker, and its frames download as one picture", async () => {
  const tab = await onShapes();
  await tab.drop({ "walk.csv": "time,eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,1,4,6,0,0,0\n0.1,1.5,4,6,0,0,0\n" });
  await tab.pick("Pause", "Measure the path");
  await tab.waitFor("the timeline", async () => (await tab.widgets()).some(({ label }) => label.startsWith("Over all 7")));
  await tab.click("Worst frame of");
  const lit = await tab.picture();
  await tab.click("Show flicker", "CheckBox");
  await tab.waitFor("the flicker", async () => changedShare(await tab.picture(), lit) > 0.05);

  await tab.click("Show flicker", "CheckBox");
  await tab.click("Save animation…");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click("Download")]);
  assert.equal((await readFile(await download.path())).toString("latin1", 0, 6), "GIF89a");
  await tab.close();
});

test("a file that is picked opens, with its preset", async () => {
  const tab = await onShapes();
  const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.pick("File", "Open…")]);
  const preset = QUICK.replace("version: 2,", 'version: 2, scene: File("../levels/station.glb"),');
  await chooser.setFiles([
    { name: "station.glb", mimeType: "model/gltf-binary", buffer: await readFile(new URL("station.glb", DIST)) },
    { name: "mine.ron", mimeType: "text/plain", buffer: Buffer.from(preset) },
  ]);
  await tab.waitFor("the level", async () => (await tab.page.title()).startsWith("mine.ron – station.glb"));
  assert.ok((await tab.errorOf("Basic")) > 0);
  await tab.close();
});

test("a part that a scene lacks is asked for, and can be dropped after it", async () => {
  const tab = await onShapes();
  await tab.drop({ "level.obj": `mtllib level.mtl\nusemtl red\n${LEVEL}` });
  await tab.says(/^Basic: (drawn|error)[^]*level.mtl.*drop it here too/);
  await tab.pick("View", "Save this view");
  const grey = await tab.picture();
  await tab.drop({ "level.mtl": "newmtl red\nKd 1 0 0\n" });
  await tab.waitFor("a red floor", async () => changedShare(await tab.picture(), grey) > 0.1);
  assert.match(String(await tab.download("Save preset as…")), /views: \[/, "the work on the scene stays");
  await tab.close();
});

test("a filter is edited in the page, and runs from a link only once the reader has seen it and agreed", async () => {
  const sender = await onShapes();
  const before = await sender.errorOf("Basic");
  await sender.pick("File", "Edit my filter");
  await sender.click("The filter's code", "MultilineTextInput");
  for (const [code, outcome] of [
    ["nonsense", /my_filter_1.wgsl:1: /],
    ["0.25", /^[^:]+: error [\d.]+ %[^\n]*$/],
  ]) {
    await sender.page.keyboard.press("Control+a");
    await sender.frames(2);
    await sender.page.keyboard.insertText(`fn visibility(receiver: Receiver) -> f32 { return ${code}; }`);
    await sender.frames(2);
    await sender.page.keyboard.press("Control+Enter");
    await sender.frames(5);
    await sender.says(/** @type {RegExp} */ (outcome));
  }
  const dim = await sender.errorOf("[^:]+");
  assert.ok(dim > 50 && before < 10, `${before} % became ${dim} %`);
  const link = await sender.copyLink();

  // Its own link needs no consent after a reload, and a dropped file does not wipe out what was typed.
  await sender.page.reload();
  assert.equal(await sender.errorOf("[^:]+"), dim);
  await sender.drop({ "my_filter_1.wgsl": "fn visibility(receiver: Receiver) -> f32 { return 1.0; }" });
  await sender.waitFor("the editor", async () => (await sender.widgets()).some(({ label }) => label.includes("has changed since")));
  await sender.click("Save and run");
  await sender.waitFor("its own code", async () => (await sender.errorOf("[^:]+")) === dim);
  await sender.close();

  const reader = await visit(new URL(link).hash);
  await reader.says(/This link has a filter of its own/);
  await reader.waitFor("its code", async () => (await reader.widgets()).some(({ label }) => label.includes("return 0.25;")));
  assert.match(await reader.page.title(), /garden|No scene/);
  await reader.click("Run this code");
  await reader.waitFor("its scene", async () => (await reader.page.title()).startsWith("shapes"));
  assert.equal(await reader.errorOf("[^:]+"), dim);
  await reader.close();
});

test("a lost device is replaced, and the work and its undo go on", async () => {
  const tab = await site.visitor();
  await tab.page.addInitScript(`
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (wanted) { return (window.device = await request.call(this, wanted)); };
  `);
  await tab.page.goto(`${site.address}#scene=shapes&preset=basic`);
  await tab.says(/^Basic: (drawn|error)/);
  await tab.click("Filter", "ComboBox");
  await tab.click("VSM");
  await tab.says(/^VSM: (drawn|error)/);
  const before = await tab.picture();
  await tab.page.evaluate("device.destroy()");
  await tab.says(/The GPU was lost/);
  await tab.click("Dismiss");
  await tab.waitFor("the same picture", async () => changedShare(await tab.picture(), before) === 0);
  await tab.click("Undo");
  await tab.says(/^Basic: (drawn|error)/);
  await tab.close();
});

test("every variant of every shader compiles", async () => {
  /** @type {string[]} */
  const sources = JSON.parse(await readFile(process.env.SHADERS_JSON ?? "", "utf8"));
  const tab = await visit("style.css");
  const faults = await tab.page.evaluate(async (json) => {
    const adapter = /** @type {GPUAdapter} */ (await navigator.gpu.requestAdapter());
    const device = await adapter.requestDevice({ requiredFeatures: ["clip-distances"] });
    const faults = [];
    for (const code of JSON.parse(json)) {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      faults.push(...messages.map(({ message, lineNum }) => `${message}: ${code.split("\n")[lineNum - 1]}`));
    }
    return [...new Set(faults)];
  }, JSON.stringify(sources));
  assert.ok(sources.length > 100);
  assert.deepEqual(faults, []);
  await tab.page.context().close();
});
