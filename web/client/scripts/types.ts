import { fileURLToPath } from "node:url";
import { startServer } from "@playhead/testing";
import openapiTS, { astToString } from "openapi-typescript";
import { format, resolveConfig } from "prettier";

export const GENERATED = fileURLToPath(new URL("../src/generated.ts", import.meta.url));

const HEADER = "// Generated from the server's OpenAPI document by `npm run generate -w client`. Do not edit.\n\n";

/** Starts the server that PLAYHEAD_BIN names, and gives the text of `GENERATED` for its document. */
export async function typesOfServer(): Promise<string> {
  const server = await startServer();
  const document = await server.admin.download("/openapi.json").finally(server.stop);
  const nodes = await openapiTS(JSON.parse(document.toString(), withoutFormats), { defaultNonNullable: false });
  return format(HEADER + astToString(nodes), { ...(await resolveConfig(GENERATED)), filepath: GENERATED });
}

/** A format such as `uuid` changes no type, and would add a line of comment to most fields. */
function withoutFormats(key: string, value: unknown): unknown {
  return key === "format" && typeof value === "string" ? undefined : value;
}
