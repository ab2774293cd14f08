import { launchChromium, openPage, settled, startReview } from "../../conformance/review/browser.ts";

async function seconds(step: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await step();
  return `${((performance.now() - start) / 1000).toFixed(2)} s`;
}

/** What a user waits for in a browser that is already running: the first rows, and the answer to each filter. */
export async function timeReviewPage(out: string): Promise<string[]> {
  const browser = await launchChromium();
  let server: Awaited<ReturnType<typeof startReview>> | undefined;
  try {
    const { page } = await openPage(browser, "about:blank");
    const times = [
      `from the command to the first rows: ${await seconds(async () => {
        server = await startReview(out);
        await page.goto(server.url);
        await page.locator("[role=option]").first().waitFor();
      })}`,
    ];
    const filters = {
      "sort by duration": () => page.selectOption("#order", "-duration"),
      "filter by status": () => page.selectOption("#status", "kept"),
      "search for a common word": () => page.fill("#search", "the"),
      "search for a rare word": () => page.fill("#search", "army"),
    };
    for (const [name, change] of Object.entries(filters)) {
      await page.locator("canvas.spectrogram").waitFor();
      times.push(`${name}: ${await seconds(() => change().then(() => settled(page)))}`);
    }
    return times;
  } finally {
    await server?.stop();
    await browser.close();
  }
}
