import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "max-len": ["error", 100],
      "one-var": ["error", "never"],
      "no-sequences": ["error", { allowInParentheses: false }],
    },
  },
];
