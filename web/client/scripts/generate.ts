import { writeFile } from "node:fs/promises";
import { GENERATED, typesOfServer } from "./types";

await writeFile(GENERATED, await typesOfServer());
