// The builder's parts, pictures, questions and drafts.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { desktop, inspect, launch, newPage, phone } from "./support/browser.js";
import { action, builderIn, field, savedStudy, unfold } from "./support/builder.js";
import { play } from "./support/participant.js";
import { root, serveSite } from "./support/site.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(() => Promise.all([browser.close(), site.close()]));

const open = async (t, device = desktop) => builderIn(await newPage(t, browser, device), site.url);
const steps = (page, within) => page.locator(`${within} .timeline li`).allInnerTexts();
const designIn = (link) =>
  JSON.parse(Buffer.from(link.split("#design=")[1], "base64url").toString());
const pictures = join(root, "tests/fixtures/pictures");

test("a two-part study takes a few clicks from the lab's first screen to its link", async (t) => {
  const page = await newPage(t, browser);
  await page.goto(`${site.url}lab.html`);
  await page.getByRole("link", { name: "Design", exact: true }).click();
  await page.getByRole("button", { name: /^Short/ }).click();
  await page.getByRole("button", { name: "Divide the study into parts" }).click();
  await page.fill(field("parts[1].name"), "brief");
  for (const [setting, text] of Object.entries({ viewing_ms: "200", mask_ms: "100" })) {
    await page.selectOption(field("parts[1].change"), setting);
    await page.fill(field(`parts[1].${setting}`), text);
  }
  await page.getByRole("radio", { name: "Counterbalanced" }).check();
  assert.equal((await steps(page, '[data-part="1"]')).length, 2);
  assert.match((await steps(page, '[data-part="2"]')).join(), /Stimulus\s+200 ms,Mask\s+100 ms/);

  const [pilot] = await Promise.all([
    page.context().waitForEvent("page"),
    page.click(`[data-part="2"] ${action("pilot")}`),
  ]);
  await pilot.waitForURL(/preview=1#design=/);
  assert.equal(designIn(pilot.url()).parts[0].name, "brief");
  await pilot.close();

  await page.getByRole("radio", { name: "A file that" }).check();
  const { parts, order } = designIn(await page.inputValue("#design-link"));
  assert.equal(order, "counterbalanced");
  assert.deepEqual(parts, [{ name: "part1" }, { name: "brief", viewing_ms: 200, mask_ms: 100 }]);

  await page.getByRole("button", { name: "Move up part 2" }).click();
  assert.equal(await page.inputValue(field("parts[0].mask_ms")), "100");
  await page.getByRole("button", { name: "Remove part 1" }).click();
  await page.click("#messages >> text=Undo");
  await page.getByText("Removed part 1.").waitFor({ state: "detached" });
  await page.click('[data-preset="tilt"]');
  await page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual((await savedStudy(page)).parts, parts.toReversed());
});

/** The mean difference, in grey levels, between two pictures as the page shows them on grey. */
function difference(page, addresses) {
  return page.evaluate(async (addresses) => {
    const [a, b] = await Promise.all(
      addresses.map(async (address) => {
        const image = await createImageBitmap(await (await fetch(address)).blob());
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.fillStyle = "grey";
        context.fillRect(0, 0, image.width, image.height);
        context.drawImage(image, 0, 0);
        return context.getImageData(0, 0, image.width, image.height).data;
      }),
    );
    return a.reduce((sum, level, at) => sum + Math.abs(level - b[at]), 0) / a.length;
  }, addresses);
}

test("a picture is stored as the browser shows it, or refused with its cause", async (t) => {
  const page = await open(t);
  const file = (name) => readFile(join(pictures, `${name}.png`));
  const address = (bytes) => `data:image/png;base64,${bytes.toString("base64")}`;
  const reference = await file("ref");
  const choose = (name, buffer) =>
    page.locator(field("picture")).first().setInputFiles({ name, buffer, mimeType: "image/png" });
  const figure = async () => {
    await page.waitForFunction((menu) => document.querySelector(menu).value === "own", menu);
    const { stimulus } = await savedStudy(page);
    await page.selectOption(menu, "ramp");
    return stimulus.figure;
  };
  const menu = field("stimulus.figure");
  const bad = { "text.png": Buffer.from("no picture"), "cut.png": reference.subarray(0, 3000) };
  for (const [name, buffer] of Object.entries(bad)) {
    await choose(name, buffer);
    await page.getByText(`${name} was not used`).waitFor();
  }
  await choose("ref.png", reference);
  assert.equal(await figure(), address(reference));
  for (const name of ["exif90", "exif180", "linear16", "interlaced", "speck", "litbelow"]) {
    await choose("own.png", await file(name));
    if (name === "litbelow") {
      await page.getByRole("alert").getByText("brightest at its bottom").waitFor();
      await inspect(page, "builder-lighting");
      await page.click(action("turn-picture"));
    }
    const off = await difference(page, [await figure(), address(reference)]);
    assert(off < 0.5, `${name} is ${off} levels off`);
  }

  const byHand = JSON.stringify({ stimulus: { figure: address(await file("exif90")) } });
  const study = { name: "s.json", mimeType: "application/json", buffer: Buffer.from(byHand) };
  await page.setInputFiles(field("study-file"), study);
  await page.click(action("redraw"));
  await page.waitForSelector(`${menu}:not([aria-invalid])`);
  assert((await difference(page, [await figure(), address(reference)])) < 0.5);
});

test("a draft with two of the largest pictures is kept, and previewed", async (t) => {
  const page = await open(t);
  // A plain PNG is kept byte for byte, with whatever follows its end.
  const padded = Buffer.concat([await readFile(join(pictures, "ref.png"))], 2_000_000);
  for (const [index, key] of ["stimulus.figure", "stimulus.backdrop"].entries()) {
    const chosen = { name: "large.png", mimeType: "image/png", buffer: padded };
    await page.locator(field("picture")).nth(index).setInputFiles(chosen);
    await page.waitForFunction((menu) => document.querySelector(menu).value === "own", field(key));
  }
  const before = await savedStudy(page);
  await page.reload();
  assert(JSON.stringify(await savedStudy(page)) === JSON.stringify(before));
  const [preview] = await Promise.all([
    page.context().waitForEvent("page"),
    page.click(action("try-study")),
  ]);
  await preview.waitForURL(/study=blob:/);
  await play(preview, { until: ["consent"] });
});

test("a draft that is not kept is told in view, until it is", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const keep = Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, text) {
      if (text.includes("too much")) throw new DOMException("full", "QuotaExceededError");
      keep.call(this, key, text);
    };
  });
  await page.fill(field("consent"), "too much");
  const message = page.getByText("not keeping your draft");
  const { y, height } = await message.boundingBox();
  assert(y > 0 && y + height < desktop.viewport.height, `it is at ${y}`);
  await page.fill(field("consent"), "less");
  await message.waitFor({ state: "detached" });
});

test("no draft is lost to New study, a second tab or a dropped file", async (t) => {
  const page = await open(t);
  await page.fill(field("id"), "Mine");
  await page.dblclick("text=New study");
  await page.click(action("undo"));
  assert.equal(await page.inputValue(field("id")), "Mine");

  const second = await builderIn(await page.context().newPage(), site.url);
  await second.fill(field("id"), "Theirs");
  await page.getByText("Other drafts in this browser (1)").waitFor();
  await Promise.all([page.reload(), second.reload()]);
  assert.equal(await page.inputValue(field("id")), "Mine");
  await page.fill(field("blocks"), "3");
  assert.equal(await second.inputValue(field("id")), "Theirs");

  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(['{"id": "Dropped"}'], "dropped.json"));
    return data;
  });
  await page.dispatchEvent(".builder", "drop", { dataTransfer });
  await page.getByText("Opened dropped.json.").waitFor();
  await page.getByText("Other drafts in this browser (2)").click();
  await page.locator(".drafts li", { hasText: "Mine" }).getByText("Open").click();
  await page.getByText("Opened the draft").waitFor();
  assert.equal(await page.inputValue(field("blocks")), "3");
});

test("parts and questions are accessible and fit the screen", async (t) => {
  for (const device of [desktop, phone]) {
    const page = await open(t, device);
    await inspect(page, "builder-folded");
    await page.click('[data-preset="masked"]');
    await inspect(page, "builder-parts");
    await page.click('[data-preset="online"]');
    await unfold(page);
    await page.click(action("add-question"));
    await page.getByRole("button", { name: "Question 2: Question must be filled in." }).click();
    await page.keyboard.type("Which hand?");
    await page.fill(field("own_questions[1].choices"), "left\nright");
    assert.equal((await savedStudy(page)).questions.at(-1).text, "Which hand?");
  }
});
