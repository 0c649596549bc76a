// The explainer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { desktop, inspect, launch, newPage, phone } from "./support/browser.js";
import { serveSite } from "./support/site.js";
import { assertIntroduced, drag, press, reads, stat } from "./support/teaching.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(async () => {
  await browser.close();
  site.close();
});

async function open(t, id, { device = desktop, url = site.url } = {}) {
  const page = await newPage(t, browser, device);
  await page.goto(`${url}learn.html`);
  await page.click('[data-action="reveal"]');
  return { page, lesson: page.locator(`#${id}`) };
}

/** The side on which a lesson's first disc is brightest, from its pixels. */
function brightSide(lesson) {
  return lesson
    .locator("canvas.disc")
    .first()
    .evaluate((canvas) => {
      const sides = { top: [0.5, 0.1], bottom: [0.5, 0.9], left: [0.1, 0.5], right: [0.9, 0.5] };
      const grey = ([x, y]) =>
        canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data[0];
      return Object.keys(sides).sort((a, b) => grey(sides[b]) - grey(sides[a]))[0];
    });
}

for (const device of [desktop, phone]) {
  test(`it suggests the run first, and is accessible at ${device.viewport.width} px`, async (t) => {
    const page = await newPage(t, browser, device);
    await page.goto(`${site.url}learn.html`);
    await page.waitForSelector('body[data-screen="learn"]');
    assert.equal(await page.getAttribute(".gate a", "href"), "./?try=demo");
    assert.equal(await page.locator("canvas, svg").count(), 0);
    assert.equal(await page.evaluate(() => localStorage.length), 0);
    await inspect(page, "learn-gate");

    await page.click('[data-action="reveal"]');
    assert.equal(await page.evaluate(() => localStorage.getItem("lightprior.primed")), "1");
    await page.reload();
    await reads(page.locator("#noise"), "Strength", "0.\\d+");
    await inspect(page, "learn");
  });
}

test("a bump is bright on the side of the light, however that is moved", async (t) => {
  const { page, lesson } = await open(t, "turn", { device: phone });
  assert.equal(await brightSide(lesson), "top");
  await drag(lesson, "Light", [-0.88, 0], "touch");
  await reads(lesson, "The light is", ".*left.*");
  assert.equal(await brightSide(lesson), "left");
  await press(lesson, "Flip the light");
  assert.equal(await brightSide(lesson), "right");
  await lesson.getByLabel("Light", { exact: true }).focus();
  for (let step = 0; step < 4; step++) await page.keyboard.press("Shift+ArrowRight");
  assert.equal(await brightSide(lesson), "bottom");
});

test("two scenes give one image only under opposite lights", async (t) => {
  const { lesson } = await open(t, "scenes");
  await reads(lesson, "The two images are", "the same in every pixel");
  await press(lesson.getByRole("group", { name: "A dent" }), "Lit from above");
  await reads(lesson, "The two images are", "different in \\d+ pixels");
});

test("a prior settles the bet, and noise makes the answers waver", async (t) => {
  const { page, lesson } = await open(t, "prior");
  await press(lesson, "Flat");
  await reads(lesson, "Light from above", "1.0×");

  const weigh = page.locator("#weigh");
  await drag(weigh, "Disc", [0, -0.84]);
  await drag(weigh, "Prior", [0, 0.7]);
  await reads(weigh, "The better bet is", "dent, by 11.0 to 1");
  await press(weigh, "Flat");
  await reads(weigh, "The better bet is", "a toss-up");

  const waver = page.locator("#waver");
  await reads(waver, "Says “bump” to this disc", "100.0%");
  assert.equal(await waver.locator(".answers .orange").count(), 0);
  await waver.getByRole("slider").fill("2");
  await reads(waver, "Says “bump” to this disc", "86.6%");
  assert((await waver.locator(".answers .orange").count()) > 0);
});

test("no word comes before the step that introduces it", async (t) => {
  const { page } = await open(t, "turn");
  await assertIntroduced(page, ["prior", "odds", "noise", "fit", "evidence", "λ", "σ", "strength"]);
  const firstHalf = (await page.innerText("main")).split("Going further")[0];
  assert.doesNotMatch(firstHalf, /dB|nats|λ|σ|paper/);
});

test("the evidence is the sum of what the bars and the slider say", async (t) => {
  const { lesson } = await open(t, "evidence");
  await drag(lesson, "Disc", [0, 0.84]);
  // Fully pulled, κ is 1.2, and 2κ nats are 10.4 dB.
  await drag(lesson, "Prior", [0, 0.7]);
  await reads(lesson, "Evidence for bump", "\\+10.4 dB");
  await drag(lesson, "Prior", [0, -0.7]);
  await reads(lesson, "Evidence for bump", "−10.4 dB");
  await press(lesson, "Flat");
  await lesson.getByLabel("Expects dents").fill("0.2");
  await reads(lesson, "Evidence for bump", "\\+6.0 dB");
  await reads(lesson, "From the bars", "\\+0.0 dB");
  await reads(lesson, "From the slider", "\\+6.0 dB");
});

test("the estimate closes in on a simulated observer", async (t) => {
  const { page, lesson } = await open(t, "watch");
  const margin = async () =>
    Number((await stat(page.locator("#sure"), "Known to within").textContent()).slice(1, -1));
  await reads(lesson, "Answers", "18");
  const first = await margin();
  await press(page.locator("#sure"), "Run");
  await press(lesson, "Pause");
  assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 0);
  await press(lesson, "Run");
  await reads(lesson, "Answers", "1152");
  const last = await margin();
  assert(last < 8 && first > 3 * last, `from ±${first}° to ±${last}°`);
  await inspect(page, "learn-run");
  await press(lesson, "Another person");
  await reads(lesson, "Answers", "18");
});

test("λ sets the smoothness, and σ the strength but not the direction", async (t) => {
  const { page, lesson } = await open(t, "smoothing");
  await reads(lesson, "The fit is", "chasing stray answers");
  await lesson.getByRole("slider").fill("20");
  await reads(lesson, "The fit is", "too stiff");
  await press(lesson, "Let the answers choose");
  await reads(lesson, "The fit is", "about right");

  const noise = page.locator("#noise");
  await reads(noise, "Strength", "0.3\\d");
  const direction = await stat(noise, "Direction").textContent();
  const pictures = () =>
    noise.locator("canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
  const before = await pictures();
  const fits = await noise.getByLabel("Assumed noise σ").evaluate(async (slider) => {
    let fits = 0;
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      fits++;
      post.call(this, message);
    };
    for (let tenths = 21; tenths <= 33; tenths++) {
      slider.value = String(tenths / 10);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      for (let turn = 0; turn < 20; turn++) await null;
    }
    return fits;
  });
  assert.equal(fits, 1, "requests wait for the fit under way");
  await reads(noise, "Strength", "0.[56]\\d");
  assert.equal(await stat(noise, "Direction").textContent(), direction);
  const changed = (await pictures()).map((picture, index) => picture !== before[index]);
  assert.deepEqual(changed, [true, false], "the prior changes, and the answers do not");
});

test("a worker that cannot load is reported", async (t) => {
  const broken = await serveSite({ files: { "worker_bg.wasm": "not WebAssembly" } });
  t.after(() => broken.close());
  const { lesson } = await open(t, "watch", { url: broken.url });
  assert.match(
    await lesson.getByRole("alert").textContent(),
    /loaded. Check your connection.*page.$/,
  );
});

test("a scene lit from below turns the bump into a dent, unless the prior outweighs it", async (t) => {
  const { lesson } = await open(t, "compete");
  await drag(lesson, "Scene’s light", [0, -0.88]);
  await reads(lesson, "The disc is seen as", "a dent");
  await lesson.getByRole("slider").fill("1.3");
  await reads(lesson, "The disc is seen as", "a bump");
});
