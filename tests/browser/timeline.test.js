// What a trial can add: fixation, cue, mask, feedback and roll, and the screens round parts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { desktop, inspect, phone } from "./support/browser.js";
import { answer, goOn, nextScreen, observer, play, readStimulus } from "./support/participant.js";
import { brief, open, prepare, reaches, savedRows } from "./support/study.js";

const plain = { ...brief, blocks: 1, check_keys: false, check_screen: false };

/** Lists each picture that the stage shows, and each gap. It runs in the page. */
function watchPictures() {
  window.pictures = [];
  new MutationObserver(() => {
    const shown = [...document.querySelectorAll("#field canvas")]
      .filter((canvas) => canvas.checkVisibility({ visibilityProperty: true }))
      .map((canvas) => canvas.id)
      .join();
    if (shown !== (window.pictures.at(-1) ?? "")) window.pictures.push(shown);
  }).observe(document, { subtree: true, attributes: true });
}

test("a trial runs from fixation to feedback, and each picture's time is recorded", async (t) => {
  const times = { fixation_ms: 300, cue_ms: 50, viewing_ms: 100, mask_ms: 50 };
  const feedback = { bias_deg: 20, duration_ms: 150 };
  const { page, link } = await prepare(t, { ...plain, ...times, feedback });
  await page.addInitScript(watchPictures);
  await page.goto(link());
  await reaches(page, "instructions");
  assert.doesNotMatch(await page.innerText("#screen"), /no right answer/);
  await goOn(page);
  for (let trial = 1; trial <= 4; trial++) {
    await page.waitForFunction((n) => pictures.filter((id) => id === "mask").length === n, trial);
    await page.waitForFunction(() => pictures.at(-1) === "");
    await answer(page, true);
    // Pressed again during the feedback, a key answers nothing.
    await answer(page, false);
  }
  await play(page);
  const one = ["fixation", "cue", "stimulus", "mask", "", "feedback", ""];
  assert.deepEqual(await page.evaluate("pictures"), [one, one, one, one].flat());
  for (const row of (await savedRows(page)).slice(0, 3)) {
    assert.equal(row.response, "convex");
    for (const [name, asked] of Object.entries({ ...times, feedback_ms: 150 })) {
      assert.equal(Number(row[name.replace("_", "_asked_")]), asked);
      // How late a picture goes depends on the machine, and is the benchmark's business.
      assert(Number(row[name]) >= asked - 1000 / row.refresh_hz, `${name} is ${row[name]}`);
    }
  }
});

test("an empty screen asks for the answer, and feedback says whether that was right", async (t) => {
  const feedback = { bias_deg: 20, duration_ms: 60_000 };
  const { page } = await open(t, { ...plain, viewing_ms: 200, mask_ms: 50, feedback });
  await reaches(page, "instructions");
  assert.match(await page.innerText("#screen"), /only 0.2 s.*squares.*the right one/s);
  await inspect(page, "instructions-brief");
  await goOn(page);
  await reaches(page, "trial");
  const { angle } = await page.evaluate(readStimulus);
  await page.waitForSelector("#caption:text('Bump or dent?')");
  await inspect(page, "prompt");
  const isBump = Math.cos(((angle - 110) * Math.PI) / 180) > 0;
  await answer(page, !isBump);
  assert.equal(await page.innerText("#caption"), `✗ It was a ${isBump ? "bump" : "dent"}`);
  await inspect(page, "feedback");
});

test("an interruption during fixation or feedback pauses, and loses no answer", async (t) => {
  const feedback = { bias_deg: 20, duration_ms: 400 };
  const { page } = await open(t, { ...plain, fixation_ms: 400, feedback });
  await goOn(page);
  await page.waitForSelector("#fixation");
  await page.keyboard.press("Escape");
  await reaches(page, "paused");
  await play(page, { trials: 0 });
  await answer(page, true);
  await page.keyboard.press("Escape");
  await reaches(page, "paused");
  await play(page, { trials: 1 });
  await page.keyboard.press("Escape");
  const file = await savedRows(page);
  assert.deepEqual(
    file.map((row) => [row.interrupted_by, row.feedback_ms !== ""]),
    [
      ["pause", false],
      ["pause", true],
    ],
  );
});

test("training waits for the baseline's fit, and each part has its result", async (t) => {
  const feedback = { baseline: "before", shift_deg: 30, duration_ms: 10 };
  const parts = [
    { name: "before", angles: 36, blocks: 2 },
    { name: "training", feedback, instructions: "Lean to the <b>left</b>." },
  ];
  const { page, link } = await prepare(t, { ...plain, parts });
  await page.route("**/results_bg.wasm", (route) => route.abort());
  await page.goto(link());
  await play(page, { sees: observer({ bias: -30, kappa: 2 }), until: ["part"] });
  assert.match(await page.innerText("#screen"), /Part 2 of 2[\s\S]*Lean to the <b>left/);
  assert.doesNotMatch(await page.innerText("#screen"), /upright/);
  await inspect(page, "part");
  await play(page, { until: ["offline"] });
  await inspect(page, "baseline-offline");
  await page.unroute("**/results_bg.wasm");
  await play(page);
  const last = (await savedRows(page)).at(-1);
  assert(Math.abs(last.baseline_bias_deg - -30) < 12, last.baseline_bias_deg);
  assert(Math.abs(last.feedback_bias_deg - last.baseline_bias_deg - 30) < 0.002);
  assert.match(await page.innerText(".verdict:visible"), /right of straight above/);
  await inspect(page, "result-of-parts");
  assert.doesNotMatch(await page.innerHTML("#screen"), /training/);
  await page.getByLabel("Part 2").check();
  assert.match(await page.innerText(".verdict:visible"), /too few/);
});

test("a phone's roll is recorded once iOS has been asked, within a tap", async (t) => {
  const { page, link } = await prepare(t, { ...plain, record_roll: true }, phone);
  await page.addInitScript(() => {
    // A computer without the sensor says so once, at a time of its own choosing.
    addEventListener("deviceorientation", (e) => e.isTrusted && e.stopImmediatePropagation());
    window.lean = (beta, gamma) =>
      dispatchEvent(new DeviceOrientationEvent("deviceorientation", { beta, gamma }));
    DeviceOrientationEvent.requestPermission = async () => {
      if (window.event?.type === "click") window.lean(70, -90);
    };
  });
  await page.goto(link());
  await play(page, { touch: true, trials: 0 });
  await page.evaluate("lean(60, 90)");
  await play(page, { touch: true, trials: 1 });
  // A Windows tablet on its side, which says how the page has turned only in the newer way.
  await page.evaluate(() => {
    Object.defineProperty(window, "orientation", { value: undefined });
    Object.defineProperty(screen.orientation, "angle", { value: 90 });
  });
  await page.evaluate("lean(0, -90)");
  await play(page, { touch: true });
  const rolls = (await savedRows(page)).map((row) => row.roll_deg);
  assert.deepEqual(rolls, ["20", "-30", "0", "0"]);
});

for (const device of [desktop, phone]) {
  test(`own questions are asked before and after, at ${device.viewport.width} px`, async (t) => {
    const questions = [
      { name: "device", text: "Which hand holds it?", type: "choice", choices: ["Left", "Right"] },
      { name: "sleep", text: "Hours of sleep?", type: "number", range: [0, 24] },
      ...[
        {
          name: "depth",
          text: "How deep?",
          type: "scale",
          range: [0, 10],
          choices: ["Flat", "Deep"],
        },
        { name: "effort", text: "How hard was it?", type: "scale" },
        { name: "remark", text: "Anything else?", type: "text" },
      ].map((question) => ({ ...question, when: "after" })),
    ];
    const { page } = await open(t, { ...plain, questions }, device);
    await page.selectOption('[name="device"]', "Right");
    await page.fill('[name="sleep"]', "75");
    await page.keyboard.press("Enter");
    await page.waitForSelector("text=from 0 to 24");
    await inspect(page, "own-questions");
    await page.fill('[name="sleep"]', "");
    await page.keyboard.type("7,5");
    await goOn(page);
    await play(page, { until: ["questions"] });
    await page.check('[name="depth"][value="0"]');
    await page.fill('[name="remark"]', "jiffy");
    await inspect(page, "closing-questions");
    await play(page);
    const { device: hand, sleep, depth, effort, remark } = (await savedRows(page)).at(-1);
    assert.deepEqual([hand, sleep, depth, effort, remark], ["Right", "7.5", "0", "", "jiffy"]);
  });
}

test("a simulated participant gets through every kind of screen and trial", async (t) => {
  const stimulus = { figure: "honeycomb", layout: "one" };
  const parts = [
    { name: "first", fixation_ms: 5000, catch_trials: 2, stimulus },
    { name: "second", adaptive: { trials: 16 }, feedback: { baseline: "first", shift_deg: 9 } },
  ];
  const { page, link } = await prepare(t, { ...brief, blocks: 1, parts });
  await page.goto(link("simulate=1"));
  assert.equal(await nextScreen(page), "instructions");
  assert.match(await page.innerText("#screen"), /one shaded figure[\s\S]*hexagon[\s\S]*the side/);
  await reaches(page, "results");
  const caught = (await savedRows(page)).filter((row) => row.trial_kind === "catch");
  assert.deepEqual(
    caught.map((row) => row.response === row.marked_shape),
    [true, true],
  );
});
