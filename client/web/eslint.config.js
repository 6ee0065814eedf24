import js from "@eslint/js";
import globals from "globals";

const glJs = { importObject: "readonly", wasm_memory: "writable", wasm_exports: "writable" };

export default [
  js.configs.recommended,
  { files: ["page/**"], languageOptions: { globals: { ...globals.browser, ...glJs } } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
