import assert from "node:assert/strict";
import { test } from "node:test";
import Sqlite from "libsql";
import { startEndpoint } from "../../support/endpoint.js";
import { read } from "../../support/server.js";

test("SQLite uses an index for every column that has one", async (t) => {
  const { database } = await startEndpoint(t, { tools: [read()] });
  const connection = new Sqlite(database);
  t.after(() => connection.close());
  const indexes = connection
    .prepare("select tbl_name, sql from sqlite_master where type = 'index' and sql is not null")
    .all();

  assert.ok(indexes.length > 20);
  for (const { tbl_name: table, sql } of indexes) {
    const [, column, condition = "1"] = /\((\w+)[^)]*\)(?:\s+where (.*))?$/s.exec(sql);
    // A query does not repeat what its own condition implies.
    const also = condition === `${column} is not null` ? "" : `and ${condition}`;
    const [{ detail }] = connection
      .prepare(`explain query plan select * from ${table} where ${column} = 'x' ${also}`)
      .all();
    assert.match(detail, /^SEARCH/, sql);
  }
});
