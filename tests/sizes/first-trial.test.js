// How much a participant fetches before the first trial, gzipped. `scripts/sizes` runs it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { goOn, play } from "../browser/support/participant.js";
import { prepare, reaches } from "../browser/support/study.js";

test("what comes before the first trial is from this site, and is at most 210 KB gzipped", async (t) => {
  const { page, site, link } = await prepare(t, { pause_ms: [5000, 5000] });
  const bodies = [];
  page.on("response", (response) => {
    assert(response.url().startsWith(site.url));
    bodies.push(response.body());
  });
  await page.goto(link());
  await play(page, { until: ["key-check"] });
  await goOn(page);
  await reaches(page, "blank");
  const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes in ${sizes.length} files`);
  assert(sizes.length >= 4 && total <= 210_000, `${total} bytes`);
});
