import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const asMarkup = "Evidence is untrusted text, and is never rendered as markup.";
const markup = [
  { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: asMarkup },
  { selector: "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]", message: asMarkup },
];

const byClient = "Only @playhead/client calls the API, and knows its addresses.";
const transports = ["fetch", "XMLHttpRequest", "EventSource"].map((name) => ({ name, message: byClient }));
const transportProperties = ["window", "self", "globalThis"].flatMap((object) =>
  transports.map(({ name, message }) => ({ object, property: name, message })),
);
const apiPaths = [
  { selector: "Literal[value=/^\\/api\\//]", message: byClient },
  { selector: "TemplateElement[value.raw=/^\\/api\\//]", message: byClient },
];

export default defineConfig(
  globalIgnores(["**/dist", "**/test-results"]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ["**/site/*.js"],
    languageOptions: {
      globals: Object.fromEntries(
        ["console", "document", "fetch", "FormData", "history", "location", "performance", "setTimeout", "window"].map(
          (name) => [name, "readonly"],
        ),
      ),
    },
  },
  {
    files: ["**/src/**", "**/bench/**"],
    // Pages to record, which a browser runs as they are written.
    ignores: ["**/site/*.js"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["**/src/**", "**/scripts/**", "**/examples/**", "**/bench/viewer/**", "**/bench/capture/**"],
    // The shop has an API of its own, and the SDK sends to the ingest endpoint, which is no operation of the API.
    // Tests are not named above, since some look at HTTP itself.
    ignores: ["**/client/**", "**/shop/**", "**/sdk/src/**"],
    rules: {
      "no-restricted-globals": ["error", ...transports],
      "no-restricted-properties": ["error", ...transportProperties],
      "no-restricted-syntax": ["error", ...apiPaths],
    },
  },
  {
    files: ["**/player/src/**", "**/viewer/src/**", "**/extension/src/**"],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": ["error", ...markup, ...apiPaths],
    },
  },
);
