// `npm run pack [FOLDER]` writes the tarballs into that folder, or into web/dist, and prints their paths.

import { resolve } from "node:path";
import { packAll } from "./pack";
import { WEB } from "./workspace";

const [folder = "dist"] = process.argv.slice(2);
try {
  console.log((await packAll(resolve(WEB, folder))).join("\n"));
} catch (error) {
  console.error(`pack: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
