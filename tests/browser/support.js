// The built site in Chromium, clicked through by its labels.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @typedef {{ role: string, label: string, x: number, y: number }} Widget */

export const DIST = new URL("../../dist/", import.meta.url);
/** It is only there to end a test that has hung. */
const DEADLINE_MS = Number(process.env.DEADLINE_MS ?? 240_000);
const WEBGPU_ON_SWIFTSHADER = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--enable-unsafe-webgpu",
  "--ignore-gpu-blocklist",
  "--enable-gpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
];
/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export class Site {
  /** @returns {Promise<Site>} */
  static async open() {
    const server = createServer(async (request, response) => {
      const name = basename(request.url ?? "") || "index.html";
      const file = await readFile(new URL(name, DIST)).catch(() => null);
      response.writeHead(file ? 200 : 404, { "Content-Type": MEDIA_TYPES[extname(name)] ?? "application/octet-stream" });
      response.end(file);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    return new Site(server, await chromium.launch({ executablePath, args: WEBGPU_ON_SWIFTSHADER }));
  }

  /**
   * @param {import("node:http").Server} server
   * @param {import("playwright-core").Browser} browser
   */
  constructor(server, browser) {
    this.server = server;
    this.browser = browser;
    this.address = `http://localhost:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  }

  /**
   * Someone who has never been to the site.
   * @param {{ width: number, height: number }} viewport
   * @returns {Promise<Tab>}
   */
  async visitor(viewport = { width: 900, height: 640 }) {
    const context = await this.browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(DEADLINE_MS);
    return new Tab(await context.newPage(), this.address);
  }

  /** @returns {Promise<void>} */
  async close() {
    await this.browser.close();
    this.server.close();
  }
}

export class Tab {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string} address
   */
  constructor(page, address) {
    this.page = page;
    this.address = address;
    /** @type {string[]} Errors, WebGPU's warnings, and requests for anything but the site. */
    this.faults = [];
    page.on("console", (message) => {
      const isFault = message.type() === "error" || /invalid|validat|WGSL/i.test(message.text());
      if (isFault) this.faults.push(message.text());
    });
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("request", (request) => {
      const isForSite = request.method() === "GET" && request.url().replace("blob:", "").startsWith(address);
      if (!isForSite) this.faults.push(`a request for ${request.url()}`);
    });
  }

  /**
   * @template T
   * @param {string} what
   * @param {() => Promise<T | false | null | undefined>} find
   * @returns {Promise<T>}
   */
  async waitFor(what, find) {
    for (const start = Date.now(); ; await sleep(100)) {
      const found = await find();
      assert.deepEqual(this.faults, []);
      if (found) return found;
      assert.ok(Date.now() - start < DEADLINE_MS, `waited for ${what}; the page says: ${await this.summary()}`);
    }
  }

  /** @returns {Promise<string>} */
  async summary() {
    return (await this.page.locator("#summary").textContent()) ?? "";
  }

  /**
   * @param {RegExp} pattern
   * @returns {Promise<RegExpMatchArray>}
   */
  says(pattern) {
    return this.waitFor(String(pattern), async () => (await this.summary()).match(pattern));
  }

  /**
   * Once the truth has been traced, in percent.
   * @param {string} technique
   * @returns {Promise<number>}
   */
  async errorOf(technique) {
    return Number((await this.says(new RegExp(`^${technique}: error ([\\d.]+) %`)))[1]);
  }

  /** @returns {Promise<Widget[]>} */
  widgets() {
    return this.page.evaluate(() => {
      const app = /** @type {{ widgets(): Widget[] } | undefined} */ (Reflect.get(window, "shadowlab"));
      return (app?.widgets() ?? []).map(({ role, label, x, y }) => ({ role, label, x, y }));
    });
  }

  /**
   * A label in a menu may end in its shortcut.
   * @param {string} label
   * @param {string} role
   * @returns {Promise<Widget>}
   */
  widget(label, role) {
    const isIt = (/** @type {Widget} */ each) => each.role === role && each.label.replace(/ (Ctrl\+.*|[A-Z])$/, "") === label;
    const find = async () => (await this.widgets()).find(isIt);
    return this.waitFor(`${role} ${label}`, async () => {
      // A popup is laid out once before it is put in its place.
      const first = await find();
      await this.frames(2);
      return JSON.stringify(first) === JSON.stringify(await find()) && first;
    });
  }

  /**
   * @param {number} count
   * @returns {Promise<void>}
   */
  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /**
   * @param {string} label
   * @param {string} role
   * @returns {Promise<void>}
   */
  async click(label, role = "Button") {
    const { x, y } = await this.widget(label, role);
    await this.page.mouse.move(x, y);
    await this.frames(1);
    await this.page.mouse.click(x, y);
    await this.frames(3);
  }

  /**
   * @param {string[]} way Through the menus.
   * @returns {Promise<void>}
   */
  async pick(...way) {
    for (const label of way) await this.click(label);
  }

  /**
   * @param {Record<string, string | Buffer>} files
   * @returns {Promise<void>}
   */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      }
      document.querySelector("canvas")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, encoded);
  }

  /**
   * @param {string} command Of the File menu.
   * @returns {Promise<Buffer>}
   */
  async download(command) {
    await this.pick("File", command);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("Download")]);
    return readFile(await download.path());
  }

  /** @returns {Promise<string>} */
  async copyLink() {
    await this.pick("File", "Copy link");
    await this.says(/Copied a link/);
    return this.waitFor("the clipboard", () => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  /**
   * The middle of the scene, as it is on the screen.
   * @returns {Promise<Buffer>} Its pixels.
   */
  async picture() {
    const { x, y } = await this.widget("The scene", "Image");
    const clip = { x: Math.round(x) - 140, y: Math.round(y) - 70, width: 280, height: 100 };
    return PNG.sync.read(await this.page.screenshot({ clip })).data;
  }

  /** @returns {Promise<void>} */
  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }
}

/**
 * @param {Buffer} a
 * @param {Buffer} b
 * @returns {number} The share of their bytes that plainly differ.
 */
export function changedShare(a, b) {
  return a.filter((byte, place) => Math.abs(byte - b[place]) > 4).length / a.length;
}
