// Run from the top of the repository by tools/lint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  { files: ["analyzer/page/assets/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
