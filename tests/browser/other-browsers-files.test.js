// Dropping a folder on the lab and saving a PNG from it, in Firefox and in WebKit.

import assert from "node:assert/strict";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { lightprior } from "./support/lab.js";
import { serveSite } from "./support/site.js";
import { drive, engines, eventually, orAfterCrash } from "./support/webdriver.js";

/**
 * WebDriver cannot drag from the desktop. It can put a folder in a file input, though, and from
 * that the browser makes the same entries as it does for a drop.
 */
function dropChosenFolder() {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("#dragged"));
  const dataTransfer = new DataTransfer();
  const [item] = Array.from(input.files ?? [], (file) => dataTransfer.items.add(file));
  const isFolder = item?.webkitGetAsEntry()?.isDirectory;
  input.remove();
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.body.dispatchEvent(event);
  return isFolder;
}

/** Describes the next file that the page saves, in place of showing the browser's dialog. */
function catchPng() {
  const createObjectURL = URL.createObjectURL;
  const blobs = new Map();
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = async function () {
    const blob = blobs.get(this.href);
    const picture = await createImageBitmap(blob);
    const { width, height } = picture;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.drawImage(picture, 0, 0);
    const colours = new Set(new Uint32Array(context.getImageData(0, 0, width, height).data.buffer));
    const signature = await blob.slice(1, 4).text();
    const saved = { name: this.download, signature, width, colours: colours.size };
    document.body.dataset.saved = JSON.stringify(saved);
  };
}

for (const [name, engine] of Object.entries(engines)) {
  const skip = !engine && "its WebDriver is not installed";
  // Firefox's driver refuses a folder, so there its files are dropped.
  const asFolder = name !== "Firefox";
  test(
    `${name} reads ${asFolder ? "a dropped folder" : "dropped files"} and saves a PNG`,
    {
      skip,
    },
    orAfterCrash(async (t) => {
      const [site, folder] = await Promise.all([
        serveSite(),
        mkdtemp(join(tmpdir(), "lightprior-")),
      ]);
      t.after(async () => {
        site.close();
        await rm(folder, { recursive: true });
      });
      await lightprior("simulate", "--observers", "5", "--out", join(folder, "nested"));
      const printed = (await lightprior("fit", folder, "--no-checks")).replace(/\s+/g, " ");

      const browser = await drive(t, /** @type {any} */ (engine));
      await browser.goto(`${site.url}lab.html`);
      await browser.text('body[data-screen="analyse"]');
      await browser.run(() => {
        document.body.insertAdjacentHTML("afterbegin", '<input type="file" id="dragged" multiple>');
      });
      const files = (await readdir(join(folder, "nested"))).map((n) => join(folder, "nested", n));
      await browser.type("#dragged", asFolder ? folder : files.join("\n"));
      assert.equal(Boolean(await browser.run(dropChosenFolder)), asFolder);
      const headline = await browser.text(".finding .headline");
      const [interval] = headline.match(/\S+° to \S+°/) ?? [];
      assert(interval && printed.includes(interval), headline);

      await browser.text('[data-busy="false"]');
      await browser.run(catchPng);
      await browser.click('[aria-label$="as PNG"]');
      const saved = JSON.parse(
        await eventually("the PNG", () => browser.run(() => document.body.dataset.saved)),
      );
      assert.match(saved.name, /\.png$/);
      assert.equal(saved.signature, "PNG");
      assert(saved.width > 1000 && saved.colours > 50, "the figure is drawn, and at print size");
    }),
  );
}
