import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Report } from '#model';
import { renderHtml, safeText } from '#report';
import { TRICKY_PIECES, finding, report, reportAround, scratch } from './samples.js';

const executablePath = [
  process.env.CHROME_BIN ?? '',
  '/usr/bin/chromium',
  '/usr/bin/google-chrome',
  chromium.executablePath(),
].find((path) => existsSync(path));

const { write } = scratch();

describe.skipIf(!executablePath)('the HTML report in Chromium (set CHROME_BIN to name one)', () => {
  let browser: Browser;
  beforeAll(
    async () => void (browser = await chromium.launch({ executablePath: executablePath! })),
  );
  afterAll(() => browser.close());

  async function open(shown: Report, options: BrowserContextOptions = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    const url = pathToFileURL(write('report.html', renderHtml(shown))).href;
    await page.goto(url);
    return { page, otherEvents: () => events.filter((event) => event !== url) };
  }

  test('without scripts, a link leads to the finding, whose arrows join the right lanes', async () => {
    const { page, otherEvents } = await open(report([finding()]), { javaScriptEnabled: false });
    await page.getByRole('table').getByRole('link', { name: finding().id }).click();
    const target = page.locator(':target');
    expect(await target.locator('.fault').allInnerTexts()).toEqual([
      expect.stringMatching(/FAULT[^]*call\(tool_1\)[^]*ACCEPTED/),
    ]);

    const middleOf = async (lane: string) => {
      const box = (await target.locator('.lane', { hasText: lane }).boundingBox())!;
      return box.x + box.width / 2;
    };
    const arrow = (await target.locator('.arrow.right', { hasText: '"p2"' }).boundingBox())!;
    expect(arrow.x).toBeCloseTo(await middleOf('Client'), 0);
    expect(arrow.x + arrow.width).toBeCloseTo(await middleOf('Server'), 0);
    expect(otherEvents()).toEqual([]);
  });

  test.each(['light', 'dark'] as const)('in %s, all text has a contrast of 4.5', async (scheme) => {
    const findings = [finding(), finding('relist-storm/burst', { severity: 'warn' })];
    const known = finding('cursor-altered/trimmed', { known: true });
    const { page } = await open(report([...findings, known]), { colorScheme: scheme });
    const pairs: string[][] = await page.evaluate(`
      [...document.querySelectorAll('body *')].map((element) => {
        let behind = element;
        while (getComputedStyle(behind).backgroundColor.endsWith(', 0)')) behind = behind.parentElement;
        return [getComputedStyle(element).color, getComputedStyle(behind).backgroundColor];
      })`);
    const luminance = (colour = '') =>
      colour
        .match(/\d+/g)!
        .map((channel) => ((Number(channel) / 255 + 0.055) / 1.055) ** 2.4)
        .reduce((sum, linear, at) => sum + linear * [0.2126, 0.7152, 0.0722][at]!, 0.05);
    const ratios = pairs.map(([text, behind]) => luminance(text) / luminance(behind));
    const contrasts = ratios.map((ratio) => (scheme === 'dark' ? ratio : 1 / ratio));
    expect(Math.min(...contrasts)).toBeGreaterThanOrEqual(4.5);
  });

  test('markup in names shows as text, and long names fit a phone', async () => {
    const text = TRICKY_PIECES.join('') + 'x'.repeat(300);
    const viewport = { width: 380, height: 700 };
    const { page, otherEvents } = await open(reportAround(text), { viewport });
    expect(await page.title()).toBe(`pagewalk: ${safeText(text)}`);
    expect(await page.locator('script, img').count()).toBe(0);
    expect(JSON.parse((await page.locator('pre').textContent())!).name).toBe(text);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(viewport.width);
    expect(otherEvents()).toEqual([]);
  });
});
