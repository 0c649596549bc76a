// A study in another language, from the builder's choice and a translator's spreadsheet to its screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { download, inspect, newPage, phone } from "./support/browser.js";
import { action, builderIn, field, savedStudy, unfold } from "./support/builder.js";
import { play } from "./support/participant.js";
import { brief, browser, prepare } from "./support/study.js";

test("Hebrew is chosen, corrected in a spreadsheet, and leaves no English on any screen", async (t) => {
  const { page, site, files, link } = await prepare(t, {}, phone);
  const builder = await builderIn(await newPage(t, browser), site.url);
  const design = { ...brief, sessions: 2, blocks: 1, viewing_ms: 900, questions: ["age"] };
  const choose = (name, file, text) =>
    builder.setInputFiles(field(name), {
      name: file,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    });
  await choose(
    "study-file",
    "study.json",
    JSON.stringify({ ...design, consent: "טופס", delivery: { to: "download" } }),
  );
  await builder.waitForSelector("text=Opened");
  await builder.getByLabel("Hebrew (model-translated, unchecked)").check();
  await unfold(builder);
  assert.equal(await builder.locator(field("text.calibrate.title")).count(), 0);

  const sheet = (await download(builder, action("download-wording"))).bytes.toString();
  const corrected = sheet.replace("convex,Bump,בליטה", "convex,Bump,גבעה");
  // As Excel saves "Unicode text".
  const saved = "key\tEnglish\ttranslation\r\nconcave\tDent\tגומה\r\n";
  for (const [name, bytes] of [
    ["corrected.csv", corrected],
    ["more.txt", Buffer.from(`\ufeff${saved}`, "utf16le")],
  ]) {
    await choose("wording-sheet", name, bytes);
    await builder.waitForSelector(`text=Texts taken from ${name}: 1.`);
  }
  files["study.json"] = await savedStudy(builder);
  await builder.fill("#wording-search", "dent");
  await inspect(builder, "builder-language");

  await page.goto(link(""));
  const onScreen = async (screen) => {
    assert.doesNotMatch(await page.innerText("body"), /[a-z]{3}/, screen);
    if (screen === "instructions")
      assert.match(await page.innerText(".pads:visible"), /גבעה.*גומה/s);
    if (screen !== "trial") await inspect(page, `hebrew-${screen}`);
  };
  await play(page, { touch: true, onScreen, until: ["results"] });
});
