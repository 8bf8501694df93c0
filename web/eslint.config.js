import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(js.configs.recommended, tseslint.configs.strict, {
  files: ["fidelity/site/*.js"],
  languageOptions: { globals: { document: "readonly", fetch: "readonly", FormData: "readonly" } },
});
