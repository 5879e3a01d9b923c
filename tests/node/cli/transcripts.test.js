import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/command.js";
import { visit } from "../../support/endpoint.js";

test("serve keeps every conversation by a flag or a variable, and not by default", async (t) => {
  const site = project(t, {
    "on.env": "CALLGATE_TRANSCRIPTS=True",
    "wrong.env": "CALLGATE_TRANSCRIPTS=all",
  });
  await site.run("init");
  for (const [line, keepsAll] of [
    ["--env .env", false],
    ["--env .env --transcripts", true],
    ["--env on.env", true],
  ]) {
    const server = await site.serve(line);
    assert.equal((await visit(server.send)).conversation.keepsAll, keepsAll, line);
    server.child.kill();
    await server.closed;
  }
  const { code, out, errors } = await site.run("serve --port=0 --env wrong.env");
  assert.notEqual(code, 0);
  assert.match(out + errors, /CALLGATE_TRANSCRIPTS/);
});
