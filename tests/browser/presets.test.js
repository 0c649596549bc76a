// Each preset is played from its pixels, with a reload, and its file must say what was on screen.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { inspect, phone } from "./support/browser.js";
import { answer, play } from "./support/participant.js";
import { root } from "./support/site.js";
import { open, prepare, savedRows } from "./support/study.js";

/**
 * Reads the marked figure, or the only one: its bright side and how far that rises above the
 * surround in linear light, or else the shape of its side view. It runs in the page.
 */
function look() {
  const canvas = document.querySelector("canvas#stimulus");
  const [side, half] = [canvas.width, canvas.width / 2];
  const { data } = canvas.getContext("2d").getImageData(0, 0, side, side);
  const grey = (x, up) => data[4 * (Math.floor(half - up) * side + Math.floor(half + x))];
  const linear = (level) => ((level / 255 + 0.055) / 1.055) ** 2.4;
  const corners = {
    top_left: [-1, 1],
    top_right: [1, 1],
    bottom_left: [-1, -1],
    bottom_right: [1, -1],
  };
  const hasCross = ([x, up]) => grey(0.95 * half * x, 0.95 * half * up) < 40;
  const position = Object.keys(corners).find((name) => hasCross(corners[name])) ?? "";
  // Without a cross it is a honeycomb, whose middle cell is a third of its width.
  const [centreX, centreUp] = position ? corners[position].map((s) => s * 0.631 * half) : [0, 0];
  const radius = (position ? 0.24 : 0.32) * half;
  let [sumX, sumUp, brightest, black] = [0, 0, 0, []];
  for (let x = 0.5 - Math.ceil(radius); x < radius; x++) {
    for (let up = 0.5 - Math.ceil(radius); up < radius; up++) {
      if (Math.hypot(x, up) > radius) continue;
      const level = grey(Math.round(centreX) + x, Math.round(centreUp) + up);
      const departure = linear(level) - 0.25;
      [sumX, sumUp] = [sumX + x * departure, sumUp + up * departure];
      brightest = Math.max(brightest, departure);
      if (level < 20 && Math.abs(x) < 1) black.push(up);
    }
  }
  const angle = ((Math.atan2(sumUp, sumX) * 180) / Math.PI + 360) % 360;
  const sideView = position && black.length ? (Math.max(...black) > 0 ? "convex" : "concave") : "";
  return { angle, position, brightest, sideView };
}

const BIAS = 20;
const sees = ({ angle, sideView }) =>
  sideView ? sideView === "convex" : Math.cos(((angle - 90 - BIAS) * Math.PI) / 180) > 0;
const turn = (a, b) => Math.abs(((a - b + 540) % 360) - 180);

/** The preset with one block a part and short pauses. */
async function shortened(name) {
  const study = JSON.parse(await readFile(join(root, `www/presets/${name}.json`), "utf8"));
  Object.assign(study, { sessions: 1, blocks: 1, pause_ms: [0, 20], show_result: false });
  for (const keys of [study, ...(study.parts ?? [])]) {
    for (const key of ["fixation_ms", "cue_ms"]) if (keys[key]) keys[key] = 17;
    if (keys.feedback) keys.feedback.duration_ms = 17;
  }
  return study;
}

/** The rows of one run, after checking each against its sight and its part. */
async function played(t, name, query = "") {
  const study = await shortened(name);
  const { page, link } = await prepare(t, study);
  await page.goto(link(`participant=p1${query}`));
  const sights = await play(page, { look, sees, trials: 15 });
  await page.reload();
  sights.push(...(await play(page, { look, sees })));
  const rows = await savedRows(page);
  assert.equal(rows.length, sights.length);
  assert.equal(rows.length, Number(rows[0].planned_trials));
  assert.equal(rows[15].interrupted_by, "reload");
  for (const [index, row] of rows.entries()) {
    const sight = sights[index];
    const part = study.parts?.find(({ name }) => name === row.part) ?? {};
    const { figure = "cap", contrast = 1 } = { ...study.stimulus, ...part.stimulus };
    const asked = (key) => String(part[key] ?? study[key] ?? "");
    assert.deepEqual(
      [row.trial, row.position, row.response, row.figure, row.contrast],
      [`${index + 1}`, sight.position, sight.convex ? "convex" : "concave", figure, `${contrast}`],
    );
    for (const screen of ["fixation", "cue", "viewing", "mask"]) {
      assert.equal(row[`${screen}_asked_ms`], asked(`${screen}_ms`));
    }
    if (sight.sideView) {
      assert.deepEqual([row.trial_kind, row.angle_deg], ["catch", ""]);
      assert.equal(row.marked_shape, sight.sideView);
    } else {
      assert(
        turn(sight.angle, Number(row.angle_deg)) < 3,
        `saw ${sight.angle} for ${row.angle_deg}`,
      );
      if (figure === "cap") assert(Math.abs(sight.brightest / contrast - 0.16) < 0.04, "contrast");
    }
  }
  return rows;
}

/** The parts in the order in which they came. */
const order = (rows) => rows.map((row) => row.part).filter((part, i, all) => part !== all[i - 1]);

test("the paper's preset has no practice and no checks", async (t) => {
  const rows = await played(t, "paper");
  assert.equal(new Set(rows.map((row) => row.angle_deg)).size, 36);
  assert(rows.every((row) => row.key_check === "" && row.screen_check === ""));
});

test("the honeycomb's shape is that of its middle cell", async (t) => {
  const rows = await played(t, "honeycomb");
  assert(rows.every((row) => row.layout === "one" && Number(row.fixation_ms) > 0));
});

test("brief masked discs are counterbalanced with free viewing", async (t) => {
  assert.deepEqual(order(await played(t, "masked", "&order=2")), ["brief", "free"]);
});

test("contrasts are interleaved", async (t) => {
  assert(order(await played(t, "contrast")).length > 30);
});

test("head tilts come in the order that the link names", async (t) => {
  assert.deepEqual(order(await played(t, "tilt", "&order=3")), ["right", "upright", "left"]);
});

test("training follows the participant's own baseline", async (t) => {
  const rows = await played(t, "training", "&condition=rightward");
  assert.deepEqual(order(rows), ["pre", "train_right", "post"]);
  for (const row of rows.filter(({ phase }) => phase === "training")) {
    const [baseline, light] = [row.baseline_bias_deg, row.feedback_bias_deg].map(Number);
    assert(turn(baseline, BIAS) < 8 && turn(light, baseline - 30) < 0.01, `baseline ${baseline}`);
    assert.equal(row.feedback_shape, turn(row.angle_deg, 90 + light) < 90 ? "convex" : "concave");
  }
});

test("the online preset has catch trials and a question at the end", async (t) => {
  const rows = await played(t, "online");
  assert.equal(rows.filter((row) => row.trial_kind === "catch").length, 3);
  assert("kept_upright" in rows[0]);
});

for (const device of [phone, { ...phone, viewport: { width: 1024, height: 700 } }]) {
  test(`a child needs only pictures, at ${device.viewport.width} px`, async (t) => {
    const study = { ...(await shortened("children")), blocks: 2, side_view_practice: 2 };
    const { page } = await open(t, { ...study, full_screen: false }, device);
    const stickers = [];
    const onScreen = async (screen) => {
      await inspect(page, `children-${screen}`);
      assert.deepEqual(await page.evaluate(shadedElements), [], screen);
      if (await page.isVisible(".stickers"))
        stickers.push(await page.locator(".stickers svg").count());
    };
    await play(page, { touch: true, onScreen, until: ["trial"] });
    await answer(page, true, { touch: true });
    assert.match(await page.innerText("#caption"), /✓ Correct|✗ It was a hole/);
    await inspect(page, "children-feedback");
    await play(page, { touch: true, look: () => ({}), sees: () => true, onScreen });
    assert.deepEqual(stickers, [0, 0, 1, 2]);
    const rows = await savedRows(page);
    assert.deepEqual(
      [rows.length, rows.filter((row) => row.trial_kind === "catch").length],
      [28, 4],
    );
  });
}

/** What on the page has a shadow, a gradient or an emoji, all of which are lit. It runs in the page. */
function shadedElements() {
  const isLit = (element) => {
    const { boxShadow, textShadow, backgroundImage, filter } = getComputedStyle(element);
    return [boxShadow, textShadow, backgroundImage, filter].some((value) => value !== "none");
  };
  const lit = [...document.querySelectorAll("body *")].filter(isLit).map((e) => e.tagName);
  return [...lit, ...(document.body.textContent.match(/\p{Extended_Pictographic}/gu) ?? [])];
}
