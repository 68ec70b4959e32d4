import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium() {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => existsSync(file));
  if (!executablePath) throw new Error("These tests need Chromium: put it on PATH, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath });
}

/** Opens a file offline and waits for its charts. The test fails if the page asks for anything, or logs an error. */
export async function openPage(browser: Browser, file: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 1400 }, ...options });
  const url = pathToFileURL(file).href;
  const troubles: string[] = [];
  page.on("request", (request) => request.url() === url || troubles.push(`request for ${request.url()}`));
  page.on("console", (message) => troubles.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => troubles.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => {
    troubles.push("a dialog opened");
    return dialog.dismiss();
  });
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(url);
  await expect.poll(() => page.locator(".plot:visible:not(:has(.uplot))").count()).toBe(0);
  return page;
}
