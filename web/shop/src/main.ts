import { parseArgs } from "node:util";
import { ACCOUNT, startShop, TEST_CARD } from ".";

try {
  const { values } = parseArgs({ options: { port: { type: "string", default: "7430" } } });
  const shop = await startShop({ port: Number(values.port) });
  console.log(`The shop is at ${shop.url}`);
  console.log(`Sign in as ${ACCOUNT.email} with ${ACCOUNT.password}, and pay with ${TEST_CARD.number}.`);
} catch (error) {
  console.error(`The shop did not start: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
