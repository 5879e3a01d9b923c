import assert from "node:assert/strict";
import { test } from "node:test";
import { query } from "../../support/databases.js";
import { newDatabase, startEndpoint } from "../../support/endpoint.js";

test("a role with Supabase's default grants reads and changes no row of any table", async (t) => {
  const admin = await newDatabase("postgres");
  const [{ schema }] = await query(admin, "select current_schema() as schema");
  const [owner, anon] = [`owner_${schema}`, `anon_${schema}`];
  await query(
    admin,
    `create role ${owner} login; create role ${anon} login;
    grant all on schema ${schema} to ${owner}; grant usage on schema ${schema} to ${anon};
    alter default privileges for role ${owner} in schema ${schema} grant all on tables to ${anon}`,
  );
  const as = (role) => admin.replace("//test@", `//${role}@`);

  // The endpoint's own role is no superuser, since one would pass any row-level security.
  const { visit } = await startEndpoint(t, {
    database: as(owner),
    tools: [{ builtin: "contact" }],
  });
  const lead = await (await visit()).run("contact", { name: "Visitor", email: "a@example.com" });
  assert.equal(lead.status, "done");
  assert.equal((await query(as(owner), "select * from callgate_inbox")).length, 1);

  const tables = await query(admin, `select * from pg_tables where schemaname = '${schema}'`);
  assert.ok(tables.length > 16);
  for (const { tablename, rowsecurity } of tables) {
    assert.equal(rowsecurity, true, tablename);
    assert.deepEqual(await query(as(anon), `select * from ${tablename}`), [], tablename);
  }
  const change = "update callgate_calls set status = 'needs_confirmation' returning id";
  assert.deepEqual(await query(as(anon), change), []);
  const forge = "insert into callgate_staff_sessions values ('id', 'name', 9999999999999)";
  await assert.rejects(query(as(anon), forge), /row-level security/);
});
