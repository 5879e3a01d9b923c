// The part of marked that the widget uses. scripts/lib/browser-bundle.js bundles this file by itself.
export { Lexer, Tokenizer } from "marked";
