// The three ways to arrive at a player, timed for two pages by turns.

import { timeFrame } from "./frameTime";
import { FOOTER } from "./workload";
import { type Browser, type BrowserContext, type Server, SESSION_PATH } from "./workspace";

const GREATEST_RATIO = 1.5;
const VISITS = [
  { name: "first frame, first visit", isToEnd: false, isCached: false },
  { name: "first frame, app cached", isToEnd: false, isCached: true },
  { name: "a link to the end, app cached", isToEnd: true, isCached: true },
];

export interface Contender {
  /** A parameter can be added to its end. */
  url: string;
  endMs: number;
}

function median(numbers: number[]): number {
  return numbers.toSorted((left, right) => left - right)[Math.floor(numbers.length / 2)] ?? NaN;
}

export async function signedIn<T>(
  browser: Browser,
  server: Server,
  use: (context: BrowserContext) => Promise<T>,
): Promise<T> {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
  });
  const signIn = {
    data: { key: server.admin.key },
    headers: { origin: server.url },
    failOnStatusCode: true,
  };
  await context.request.post(server.url + SESSION_PATH, signIn);
  return use(context).finally(() => context.close());
}

/** Prints a row for each visit. Gives the names of those in which the first page was too slow beside the second. */
export async function compareVisits(
  browser: Browser,
  server: Server,
  [first, second]: [Contender, Contender],
  rounds: number,
): Promise<string[]> {
  const slow: string[] = [];
  for (const { name, isToEnd, isCached } of VISITS) {
    const time = ({ url, endMs }: Contender): Promise<number> =>
      signedIn(browser, server, async (context) => {
        const [address, text] = isToEnd ? [`${url}t=${endMs}`, FOOTER.last] : [url, FOOTER.first];
        if (isCached) await timeFrame(context, address, text);
        return timeFrame(context, address, text);
      });
    const [firstTimes, secondTimes]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      firstTimes.push(await time(first));
      secondTimes.push(await time(second));
    }
    const [firstMs, secondMs] = [median(firstTimes), median(secondTimes)];
    console.log(`| ${name} | ${firstMs.toFixed(0)} | ${secondMs.toFixed(0)} | ${(firstMs / secondMs).toFixed(2)} |`);
    if (firstMs / secondMs > GREATEST_RATIO) slow.push(name);
  }
  return slow;
}
