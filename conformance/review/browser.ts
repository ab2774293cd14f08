import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Page } from "playwright-core";
import { CLI } from "../../test/support/command.ts";

const FLAGS = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);

/** Starts the Chromium of SPEECHPREP_CHROMIUM, or the one on the path. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.SPEECHPREP_CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install chromium, or name it in SPEECHPREP_CHROMIUM.");
  return chromium.launch({ executablePath, args: [...FLAGS, "--no-first-run"] });
}

/** `problems` gathers script errors, dialogs, refusals of the page's policy, and requests that leave the page. */
export async function openPage(browser: Browser, url: string, colorScheme: "light" | "dark" = "light") {
  const page = await browser.newPage({ colorScheme, viewport: { width: 1280, height: 760 } });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`));
  page.on("console", (message) => message.text().includes("Security Policy") && problems.push(message.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(url) && !/^(blob|data):/.test(request.url())) problems.push(request.url());
  });
  await page.goto(url);
  return { page, problems };
}

/** Waits until the review page has had every answer that it asked for. */
export async function settled(page: Page) {
  await page.locator('[role=listbox][aria-busy="false"]').waitFor();
}

/** Runs `speechprep review` until `stop` is called, which gives its exit status. */
export async function startReview(...args: string[]) {
  const child = spawn(process.execPath, [CLI, "review", ...args], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /http:\S+/.exec(String(line))?.[0];
  if (!url) throw new Error("speechprep review did not start");
  return {
    url,
    async stop() {
      child.kill();
      return (await exited)[0];
    },
  };
}
