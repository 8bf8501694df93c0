// The direction of imports, which `npm run lint:imports` checks with dependency-cruiser.

import { readFileSync } from "node:fs";
import { URL } from "node:url";

/** What each package's `src` may import. A package that is not named here may import no other. */
const MAY_IMPORT = {
  client: ["recording"],
  capture: ["recording"],
  sdk: ["recording", "capture"],
  // It is given a recording, and knows no server.
  player: ["recording"],
  extension: ["recording", "client", "capture", "player"],
  viewer: ["recording", "client", "player"],
  agent: ["recording", "client", "capture"],
  playwright: ["recording", "client", "capture"],
  // It bundles the scripts for pages as capture does.
  packaging: ["capture"],
  testing: ["recording", "client"],
  fidelity: ["testing"],
};

/** What tests, scripts and examples may import too. */
const FOR_TESTS = ["recording", "testing", "shop"];

/** The viewer offers the built extension for download, and imports none of its code. */
const EXTENSION_ZIP = "^(@playhead/extension/zip|extension/dist/playhead-extension\\.zip)";

/** Tests as a user writes them. They run in a project that has the tarball installed. */
const USERS_SUITE = "^packaging/test/suite/";

const { workspaces } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));

const inAnyOf = (packages) => `^(${packages.join("|")})/`;

const directions = workspaces.flatMap((name) => {
  const allowed = [name, ...(MAY_IMPORT[name] ?? [])];
  const besides = (packages) => ({ path: inAnyOf(workspaces), pathNot: [inAnyOf(packages), EXTENSION_ZIP] });
  return [
    { name: `direction-of-${name}`, from: { path: `^${name}/src/` }, to: besides(allowed) },
    {
      name: `direction-of-${name}-tests`,
      from: { path: `^${name}/`, pathNot: [`^${name}/src/`, USERS_SUITE] },
      to: besides([...allowed, ...FOR_TESTS]),
    },
  ];
});

const rules = [
  ...directions,
  {
    name: "no-path-into-another-package",
    from: { path: inAnyOf(workspaces) },
    to: { dependencyTypes: ["local"], path: inAnyOf(workspaces), pathNot: "^$1/" },
  },
  {
    // Such as a file that its package does not export. Only Vite resolves the two exceptions.
    name: "no-unresolved-import",
    from: {},
    to: { couldNotResolve: true, pathNot: [EXTENSION_ZIP, "\\.css\\?inline$"] },
  },
  {
    name: "source-imports-no-test",
    from: { path: "^[^/]+/src/" },
    to: { path: "^[^/]+/(test|scripts|examples)/" },
  },
  {
    name: "player-model-knows-no-ui",
    from: { path: "^player/src/model/" },
    to: { pathNot: ["^player/src/model/", "^recording/", "/@rrweb/types/"] },
  },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  options: {
    // Imports of types count too.
    tsPreCompilationDeps: true,
    doNotFollow: "(^|/)(node_modules|dist|test-results)/",
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default", "types"],
      mainFields: ["module", "main", "types"],
    },
  },
};
