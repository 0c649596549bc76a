// The maximum-depth rule's teaching page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { desktop, download, inspect, launch, newPage, phone } from "./support/browser.js";
import { serveSite } from "./support/site.js";
import { assertIntroduced, drag, press, reads, stat } from "./support/teaching.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(async () => {
  await browser.close();
  site.close();
});

async function open(t, id, device = desktop) {
  const page = await newPage(t, browser, device);
  await page.goto(`${site.url}rule.html`);
  await page.waitForSelector('body[data-screen="rule"]');
  return { page, lesson: page.locator(`#${id}`) };
}

for (const [input, device] of [
  ["mouse", desktop],
  ["touch", phone],
  ["keyboard", desktop],
]) {
  test(`the first frame after a move by ${input} shows the new verdict`, async (t) => {
    const { page, lesson } = await open(t, "choose", device);
    await reads(lesson, "The rule says", "parallel");
    await page.evaluate(() => {
      window.shown = [];
      const note = () =>
        window.shown.push(document.querySelector("#choose .node.lowest").textContent);
      for (const type of ["pointermove", "keydown"]) {
        addEventListener(type, () => requestAnimationFrame(note), { capture: true });
      }
    });
    if (input === "keyboard") {
      await lesson.getByLabel("Move the blue line").focus();
      await page.keyboard.down("Shift");
      for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowDown");
    } else {
      await drag(lesson, "Move the blue line", [0.3, 0], input);
    }
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.equal(await page.evaluate(() => window.shown.at(-1)), "collinear, lowest");
    const accidents = page.locator("#accidents");
    assert.equal(await stat(accidents, "Depth").textContent(), "2");
    assert.equal(await stat(accidents, "Happens by accident").textContent(), "1 time in 100");
  });
}

test("the margin follows the tolerances, for lines and for geons", async (t) => {
  const { page, lesson } = await open(t, "choose");
  const accidents = page.locator("#accidents");
  await accidents.getByLabel("Angle tolerance").fill("4.5");
  await accidents.getByLabel("Position tolerance").fill("0.05");
  await press(lesson, /^corner/);
  await reads(accidents, "Happens by accident", "1 time in 8000");
  assert.equal(await lesson.locator(".node.consistent").count(), 5);
  await drag(lesson, "Turn the black line", [-0.5, -0.5]);
  await reads(lesson, "The rule says", "coterminating");
  await drag(lesson, "Move the blue line", [-0.9, -0.9]);
  await reads(lesson, "The rule says", "nothing fits");
  await lesson.getByText("A line has left the white square").waitFor();

  await press(lesson, "A solid (geon)");
  await reads(lesson, "The rule says", "horn");
  assert.doesNotMatch(await accidents.textContent(), /stick|line|corner/);
  await drag(lesson, "Bend", [0, 0.6]);
  await reads(lesson, "The rule says", "cone");
  await drag(lesson, "Taper", [0.25, -0.72]);
  await reads(lesson, "The rule says", "cylinder");
  await press(lesson, "Square");
  await reads(lesson, "The rule says", "brick");
  await reads(accidents, "Happens by accident", "1 time in 400");
  assert.match(await page.textContent("#verdicts .bar.blue"), /brick 90\.7%/);
});

test("Bayes leaves the rule as the priors move", async (t) => {
  const { page, lesson } = await open(t, "verdicts");
  await reads(lesson, "Bayes says", "parallel");
  await press(lesson, "By area");
  await reads(lesson, "Bayes says", "a tie");
  await press(lesson, "Rare");
  await reads(lesson, "Bayes says", "generic");
  await reads(lesson, "The rule says", "parallel");

  const observers = page.locator("#observers");
  await reads(observers, "This observer says", "collinear");
  await reads(observers, "Entropy", "1.58 bits");
  await press(observers, "By area");
  await observers.getByLabel("Chance of an accident").fill("0.1");
  await observers.getByText("generic 90.1%").waitFor();
  await reads(observers, "This observer says", "a tie");
  await observers.getByLabel("Chance of an accident").fill("0.4");
  await press(observers, "True");
  await reads(observers, "This observer says", "parallel");
  await drag(observers, "Observer", [0, 0.99]);
  await reads(observers, "This observer says", "generic");
  await reads(observers, "Entropy", "0.00 bits");
});

test("a preset world shows the rule losing", async (t) => {
  const { lesson } = await open(t, "world");
  await lesson.getByText("they never differ, and score 93.4%").waitFor();
  await press(lesson, "Blurry");
  await press(lesson, "Sample 1000 more");
  await lesson.getByText(/2000 simulated scenes.*differ on 64\.0%.*loses 21\.6 points/).waitFor();
  const [rule, bayes] = (await lesson.locator(".bar b").allTextContents()).map(parseFloat);
  assert(Math.abs(bayes - rule - 21.6) < 5, `${rule}% against ${bayes}%`);
});

test("the bridge waits to be asked for, and only the light prior decides it", async (t) => {
  const { page, lesson } = await open(t, "bridge");
  assert.equal(await page.locator("canvas").count(), 0);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await page.click('[data-action="reveal"]');
  await reads(lesson, "Bayes says", "bump");
  assert.equal(await page.evaluate(() => localStorage.getItem("lightprior.primed")), "1");
  await drag(lesson, "Disc", [0, -0.84]);
  await reads(lesson, "Bayes says", "dent");
  await reads(lesson, "The rule says", "a tie");
  await press(lesson, "Flat");
  await reads(lesson, "Bayes says", "a tie");
});

test("one's own space is evaluated, or refused with the cause", async (t) => {
  const { lesson } = await open(t, "own");
  for (const [example, headline] of [
    ["Agree", "The rule chooses S2. Bayes chooses S2."],
    ["Disagree", "The rule chooses S2. Bayes chooses S1."],
    ["Tie", "The rule ties: S1 and S2 have equal supports."],
    ["No answer", "The rule has no answer: of S2 and S3"],
    ["Figure 2a", "The rule chooses S2. Bayes chooses S2."],
    ["Figure 2b", "The rule chooses S5. Bayes chooses S5."],
    ["Figure 2c", "The rule chooses S2. Bayes chooses S2."],
  ]) {
    await press(lesson, example);
    await lesson.getByText(headline).waitFor();
  }
  await lesson.getByLabel("The image is").fill("z");
  await lesson.getByText('no image called "z"').waitFor();
  const editor = lesson.getByLabel("Space, as JSON");
  await editor.fill('{"interpretations": {"S": {"a": 0.7}}}');
  await lesson.getByText("sum to 0.7, but must sum to 1").waitFor();
  await editor.fill('{"interpretations": {"<i>S</i>": {"a": 0.33, "b": 0.33, "c": 0.33}}}');
  await lesson.getByText("The rule chooses <i>S</i>.").waitFor();
  await lesson.getByText("Rounded probabilities were scaled").waitFor();

  const entries = Array.from({ length: 1000 }, (_, i) => [`S${i}`, { a: 0.5, [`b${i}`]: 0.5 }]);
  const json = JSON.stringify({ interpretations: Object.fromEntries(entries) });
  const file = {
    name: "mine.json",
    mimeType: "application/json",
    buffer: Buffer.from(`\ufeff${json}`),
  };
  await lesson.getByLabel("Open a space file").setInputFiles(file);
  await lesson.getByText("The working, and").click();
  await lesson.getByText("the best 12 of the 1000 that fit").waitFor();
  await lesson.getByLabel("The image is").fill("b999");
  await lesson.getByText("The rule chooses S999.").waitFor();
});

test("no word comes before the step that introduces it", async (t) => {
  const { page } = await open(t, "choose");
  const words = ["ε", "prior", "likelihood", "posterior", "the theorem", "entropy", "cell"];
  await assertIntroduced(page, ["interpretation", "geon", "support", ...words]);
});

test("a typed space outlives a reload, an example and a file, and its names never overlap", async (t) => {
  const { page, lesson } = await open(t, "own", phone);
  const editor = lesson.getByLabel("Space, as JSON");
  const long = (i) => [`a rather long name for interpretation ${i}`, { a: 0.5, [`b${i}`]: 0.5 }];
  const entries = Array.from({ length: 8 }, (_, i) => long(i));
  const typed = JSON.stringify({ interpretations: Object.fromEntries(entries) });
  await editor.fill(typed);
  await page.reload();
  assert.equal(await editor.inputValue(), typed);
  const boxes = await Promise.all(
    (await lesson.locator(".node").all()).map((n) => n.boundingBox()),
  );
  assert.equal(boxes.length, 8);
  assert(boxes.slice(1).every((box, i) => box.x >= boxes[i].x + boxes[i].width));
  await inspect(page, "rule-own");

  await press(lesson, "Tie");
  await editor.press("Space");
  const json = '{"interpretations": {"F": {"a": 1}}}';
  const file = { name: "mine.json", mimeType: "application/json", buffer: Buffer.from(json) };
  await lesson.getByLabel("Open a space file").setInputFiles(file);
  await lesson.getByText("The rule chooses F.").waitFor();
  await editor.press("Space");
  assert.equal((await editor.inputValue()).replace(/ /g, ""), json.replace(/ /g, ""));
  await press(lesson, "My space");
  assert.equal(String((await download(page, '#own button:text-is("Save")')).bytes), typed);
});

for (const device of [desktop, phone]) {
  test(`the page is accessible at ${device.viewport.width} px`, async (t) => {
    const { page, lesson } = await open(t, "choose", { ...device, reducedMotion: "reduce" });
    await inspect(page, "rule");
    await page.click('[data-action="reveal"]');
    await page.getByText("The working, and").click();
    await press(lesson, "A solid (geon)");
    await press(page.locator("#world"), "Blurry");
    await inspect(page, "rule-geon");
  });
}
