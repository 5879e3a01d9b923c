// From a position in an expression to its line and column, however the file writes that text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PlacedText } from "../../../js/server/config/files/places.ts";

const WRITTEN = {
  "a.yaml": [
    "rule: a.b == 1 && HERE",
    "rule: a.b ==\n  1 &&\n\n  HERE # HERE",
    "rule: &shared 'a.b == ''x  y'' && HERE'",
    'rule: "a == \\"\\u00e9\\\\n\\" \\n\\t && \\\n  é😀 HERE"',
    "rule: >- # HERE it is\n  a.b == 1\n    && HERE",
    "rule: |2\r\n   a.b == 1\r\n  && HERE\r\n",
    "first: &shared a.b && HERE\nrule: *shared",
    "one: &one { x: 1 }\ntwo: &two { rule: a.b && HERE }\n<<: [*one, *two]",
  ],
  "a.json": ['{\n  "rule": "a == \\"x\\" && \\u0062 \\/ HERE"\n}'],
};

for (const [file, texts] of Object.entries(WRITTEN)) {
  for (const text of texts) {
    test(`a position is placed in ${JSON.stringify(text)}`, () => {
      const source = new PlacedText(file, text);
      const start = JSON.parse(source.json).rule.indexOf("HERE");
      const [{ line, column }] = source.place([{ path: "/rule", start, message: "" }]);
      const [before, after] = [[0, column - 1], [column - 1]].map((range) =>
        [...text.split("\n")[line - 1]].slice(...range).join(""),
      );
      assert.ok(after.startsWith("HERE") && !before.includes("#"), `${line}:${column}`);
    });
  }
}
