// The participant's path, resuming, delivery and the lab, in Firefox and in WebKit.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { observer, readStimulus, readWhiteShape, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import { program } from "./support/site.js";
import { drive, engines, eventually } from "./support/webdriver.js";

const study = { sessions: 1, blocks: 3, practice_trials: 0, pause_ms: [100, 150] };

/** Answers `trials` stimuli from their pixels, going through any other screen on the way. */
async function answerFromPixels(browser, sees, trials) {
  const seen = [];
  // A busy page may leave a screen just after it was seen there. The next round then looks again.
  while (seen.length < trials) {
    const screen = await eventually("a screen", () =>
      browser.run(() => document.body.dataset.screen.replace(/^(loading|blank)$/, "")),
    );
    if (screen === "trial") {
      const sight = await browser.run(readStimulus);
      await browser.press(sees(sight) ? "f" : "j");
      seen.push(sight);
    } else if (screen === "screen-check") {
      await browser.clickIfThere(`[data-action="${await browser.run(readWhiteShape)}"]`);
    } else if (screen === "key-check") {
      const shape = await browser.run(() => document.querySelector(".specimen")?.dataset.shape);
      if (shape) await browser.press(shape === "convex" ? "f" : "j");
    } else {
      assert(!["failure", "refused"].includes(screen), await browser.text("body"));
      await browser.clickIfThere('[data-action="continue"]');
    }
    if (screen !== "trial") await browser.run(() => new Promise((done) => setTimeout(done, 600)));
  }
  return seen;
}

for (const [name, engine] of Object.entries(engines)) {
  const skip = !engine && "its WebDriver is not installed";
  test(name, { skip, timeout: 600_000 }, async (t) => {
    const server = await startServer({ study });
    t.after(server.close);
    const browser = await drive(t, engine);
    t.diagnostic(`${name} ${browser.version}`);
    const number = async (attribute) =>
      Number(
        await eventually(attribute, () =>
          browser.run((a) => document.querySelector(`[${a}]`)?.getAttribute(a), attribute),
        ),
      );
    const keep = async (screen) => {
      const folder = process.env.SCREENSHOTS;
      if (folder)
        await writeFile(join(folder, `${name}-${screen}.png`), await browser.screenshot());
    };

    await browser.goto(`${server.url}?participant=p1`);
    const sees = observer({ bias: 25, kappa: 1.2 });
    const seen = await answerFromPixels(browser, sees, 40);
    await eventually("the next trial", () =>
      browser.run(() => document.body.dataset.screen === "trial"),
    );
    await keep("trial");
    await browser.reload();
    seen.push(...(await answerFromPixels(browser, sees, 68)));
    const shown = await number("data-bias-deg");
    await browser.text('[data-delivery="arrived"]');
    await keep("results");

    const [csv] = await server.exported();
    const file = rows(csv);
    assert.deepEqual(
      file.map((row) => [Number(row.angle_deg), row.position]),
      seen.map(({ angle, position }) => [(10 * Math.round(angle / 10)) % 360, position]),
    );
    assert.match(file[40].interrupted_by, /reload/);
    assert(
      file.every((row) => row.rt_ms >= 0 && row.rt_ms < 60_000),
      "both times are on one clock",
    );
    const path = join(server.data, "trials.csv");
    await writeFile(path, csv);
    const [native] = JSON.parse(execFileSync(program, ["fit", path, "--json"])).observers;
    assert(Math.abs(native.boundary_bias_deg - shown) < 1e-6);
    assert(Math.abs(shown - 25) < 20, `${shown}°`);

    await browser.goto(`${server.url}lab.html`);
    await browser.type('[name="files"]', path);
    await browser.text(".finding .headline");
    await browser.click('[data-part="participants"]');
    await browser.text("[data-observer]");
    await browser.click("[data-observer]");
    assert(Math.abs((await number("data-bias-deg")) - native.boundary_bias_deg) < 1e-6);
    await keep("lab");
  });
}
