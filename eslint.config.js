import { readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

// The first release's scripts are left as they are. tsconfig.json lists them, for both checks.
const { exclude } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8"));

export default [
  { ignores: ["*", "!src/", ...exclude] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  // The viewer is one HTML file, in which its scripts are joined, so they share one scope.
  { files: ["src/rhetra/render/**"], languageOptions: { sourceType: "script" } },
];
