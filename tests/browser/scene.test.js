// A study with a scene, played from its pixels by someone who adds the scene's light to a prior.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect, phone } from "./support/browser.js";
import { goOn, play } from "./support/participant.js";
import { brief, open, prepare, reaches, savedRows, stored } from "./support/study.js";

const stimulus = { layout: "one", disc_deg: 3, scene: { directness: 0.5 } };
const study = { ...brief, check_keys: false, check_screen: false, stimulus };

/** Reads the disc's bright side, and the light from the objects round it. It runs in the page. */
function look() {
  const canvas = document.querySelector("canvas#stimulus");
  const side = canvas.width;
  const { data } = canvas.getContext("2d").getImageData(0, 0, side, side);
  const spacing = side / 2.76;
  const [disc, objects] = [0, 1].map(() => ({ right: 0, up: 0 }));
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y] = [(pixel % side) + 0.5 - side / 2, side / 2 - Math.floor(pixel / side) - 0.5];
    const [column, row] = [Math.round(x / spacing), Math.round(y / spacing)];
    const sum = column || row ? objects : disc;
    sum.right += (data[4 * pixel] - data[0]) * (x - column * spacing);
    sum.up += (data[4 * pixel] - data[0]) * (y - row * spacing);
  }
  const [angle, light] = [disc, objects].map((to) => (Math.atan2(to.up, to.right) * 180) / Math.PI);
  return { angle, light };
}

const turn = (a, b) => Math.abs(((a - b + 540) % 360) - 180);
const agreement = (a, b) => Math.cos((turn(a, b) * Math.PI) / 180);
/** Their prior is 20° left of straight above, and counts for 0.6 of the scene. */
const sees = ({ angle, light }) => 0.6 * agreement(angle, 110) + agreement(angle, light) > 0;

function assertRowsSayWhatWasSeen(rows, sights) {
  assert.equal(rows.length, sights.length);
  for (const [index, row] of rows.entries()) {
    assert(turn(sights[index].angle, row.angle_deg) < 3, `the disc of trial ${row.trial}`);
    assert(turn(sights[index].light, row.scene_light_deg) < 5, `the scene of trial ${row.trial}`);
    assert.deepEqual([row.scene_directness, row.scene_version], ["0.5", "1"]);
  }
}

test("the light that was on the screen is in the file, and gives the prior's weight", async (t) => {
  const { page } = await open(t, { ...study, blocks: 8, angles: 16 });
  await reaches(page, "instructions");
  assert.match(await page.innerText("#screen"), /Balls and blocks/);
  const sights = await play(page, { look, sees, trials: 5 });
  await inspect(page, "scene-trial");
  await page.reload();
  sights.push(...(await play(page, { look, sees })));
  assertRowsSayWhatWasSeen(await savedRows(page), sights);

  const weight = Number(await page.getAttribute("[data-weight]", "data-weight"));
  const bias = Number(await page.getAttribute("[data-bias-deg]", "data-bias-deg"));
  assert(Math.abs(weight - 0.6) < 0.1 && Math.abs(bias - 20) < 10, `${weight} at ${bias}°`);
  assert.match(await page.innerText("[data-weight]"), /counted 0\.\d\d times.*interval/);
  await inspect(page, "scene-result");
  await page.setViewportSize(phone.viewport);
  await inspect(page, "scene-result");
});

test("an adaptive run on a phone takes the light and the angle from the worker", async (t) => {
  const { page } = await open(t, { ...study, adaptive: { trials: 32 }, angles: 36 }, phone);
  const onScreen = async (screen) => screen === "trial" && inspect(page, "scene-trial");
  const sights = await play(page, { look, sees, touch: true, onScreen });
  assertRowsSayWhatWasSeen(await savedRows(page), sights);
  assert((await stored(page, "entries")).some((entry) => entry.includes("planned_in_scene")));
});

test("no trial is shown without its scene", async (t) => {
  const { page, link } = await prepare(t, { ...study, blocks: 1 });
  await page.route("**/results_bg.wasm", (route) => route.abort());
  await page.goto(link());
  await play(page, { until: ["offline"], trials: 0 });
  await reaches(page, "offline");
  await page.unrouteAll();
  await goOn(page);
  const sights = await play(page, { look, sees });
  assertRowsSayWhatWasSeen(await savedRows(page), sights);
});

test("the offline copy can paint the scene", async (t) => {
  const { page, site } = await open(t, { ...study, blocks: 1, in_person: true });
  await page.waitForSelector('[data-offline="ready"]');
  site.close();
  await page.reload();
  await page.fill('[name="desk.participant"]', "P1");
  await goOn(page);
  const sights = await play(page, { look, sees });
  assert.equal(sights.length, 4);
});
