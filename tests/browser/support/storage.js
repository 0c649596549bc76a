// Putting a run into the participant's storage, as an earlier visit would have left it.

/**
 * @param {import("playwright-core").Page} page
 * @param {string} site the address at which the run's study is `study.json`
 * @param {string[]} log the header and then the entries, as JSON
 */
export async function storeRun(page, site, [header, ...entries]) {
  const { study, participant, run } = JSON.parse(header);
  const key = [`file ${site}study.json\n${JSON.parse(study).id ?? "lightprior"}`, participant];
  await page.goto(`${site}icon.svg`);
  await page.evaluate(
    ({ key, header, run, entries }) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("lightprior", 1);
        opening.onupgradeneeded = () => {
          opening.result.createObjectStore("runs").add(header, key);
          const store = opening.result.createObjectStore("entries");
          for (const [index, entry] of entries.entries()) store.add(entry, [run, index]);
        };
        opening.onsuccess = () => resolve(opening.result.close());
      }),
    { key, header, run, entries },
  );
}
