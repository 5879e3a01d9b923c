// The shop of the console's benchmark, and a month of its records, written by bulk SQL. Their
// hashes are not a real chain. Run as a process, it serves the endpoint and the console.
import { once } from "node:events";
import { createServer } from "node:http";
import { createConsole } from "callgate/console";
import { createEndpoint, toNodeListener } from "callgate/server";
import { query } from "../support/databases.js";

export const PASSWORD = "the benchmark's password";

const MONTH = 30 * 86_400_000;
const PLENTY = { perSession: 1e9, perMinute: 1e9, perDay: 1e9 };

function tool(name, policy) {
  const inputSchema = { type: "object", properties: { note: { type: "string" } } };
  return { name, description: name, effect: "write", confirm: "none", inputSchema, ...policy };
}

function openShop(database) {
  const tools = [
    ...["contact", "handover", "unanswered"].map((builtin) => ({ builtin })),
    tool("check_stock", { effect: "read" }),
    tool("add_to_cart", { limit: PLENTY, personal: ["/note"] }),
    tool("refund", { confirm: "staff" }),
  ];
  const handlers = { check_stock: () => 4, add_to_cart: () => "ok", refund: () => "ok" };
  return createEndpoint({ database, manifest: { tools }, handlers });
}

/**
 * Two entries a call and five calls a session. Ten regulars have a hundredth of them each. Of a
 * hundred calls, two leave contact details and three a question, and half of those are still open.
 * One session in twenty has a conversation of ten lines.
 */
export async function seed(database, entries) {
  const endpoint = await openShop(database);
  await (await endpoint.openSession()).submit({ name: "refund", arguments: { note: "A-1" } });
  await endpoint.close();

  const now = Date.now();
  const isPostgres = database.startsWith("postgres");
  const hurry = isPostgres ? "" : "pragma cache_size = -500000; pragma synchronous = off;";
  const run = (text) => query(database, hurry + text);
  await run(`create table seeds as
    with recursive numbers(n) as (
      select cast(0 as bigint) union all select n + 1 from numbers where n + 1 < ${entries / 2})
    select n, ${now - MONTH} + n * ${Math.floor(MONTH / (entries / 2))} as at,
      'call_' || (100000000 + n) as call_id,
      'ses_' || (1000000000 + n / 5 * 2654435761 % 4294967296) || 'Kq3vX9mB2wLr7t' as session_id,
      case when n / 5 % 100 < 10 then 'regular' || (n / 5 % 100) end as user_id,
      case when n % 101 < 2 then 'contact' when n % 101 < 5 then 'unanswered'
        when n % 1001 = 7 then 'refund' when n % 101 < 30 then 'add_to_cart'
        else 'check_stock' end as tool,
      case when n % 101 < 2
        then '{"name":"Visitor ' || n || '","email":"visitor' || n || '@example.com"}'
        when n % 101 < 5 then '{"question":"Do you sell part ' || (n % 700) || '?"}'
        else '{"note":"A touring bicycle in size 54, reference VELO-' || n || '"}' end as arguments
    from numbers`);

  const digest = "'Zk3mQ8vT1xB6nL0wR4yH7cJ2pD9sF5gA8eU1iO3tKqM'";
  await run("delete from callgate_journal");
  await run(`insert into callgate_journal (seq, at, event, source, call_id, tool, audience, decision,
      status, digest, hash, session_id, user_id, salt, payload)
    select 2 * n + step, at, 'call', 'server', call_id, tool, 'public', 'allow', status, ${digest},
      ${digest}, session_id, user_id, ${digest},
      '{"key":"' || call_id || '","arguments":"' || replace(arguments, '"', '\\"')
        || '","personal":["/name","/email"],"result":{"units":4}}'
    from seeds cross join (select 1 as step, 'running' as status union select 2, 'done') as steps
    order by 1`);

  const owned = "session_id, user_id, created_at";
  await run(`insert into callgate_calls (${owned}, id, key, fingerprint, tool, status, outcome)
    select session_id, user_id, at, call_id, call_id, ${digest}, tool, 'done', '{"result":4}'
    from seeds`);
  await run(`update callgate_calls
    set work = (select work from callgate_calls where staff_queue = 'needs_confirmation'),
      status = case when created_at < ${now - MONTH / 2} then 'unknown' else 'needs_confirmation' end
    where tool = 'refund'`);
  await run("update callgate_calls set staff_queue = status where tool = 'refund'");
  await run(`insert into callgate_inbox (${owned}, call_id, kind, tool, arguments, personal, topic,
      handled_at)
    select session_id, user_id, at, call_id, tool, tool, arguments, '["/name","/email"]',
      case when tool = 'unanswered' then 'topic' || (n % 700) end, case when n % 2 = 1 then at end
    from seeds where tool in ('contact', 'unanswered')`);
  await run(`insert into callgate_outbox (${owned}, call_id, tool, audience, arguments, personal,
      attempts, error)
    select session_id, user_id, at, call_id, 'notify', 'public', arguments, '[]', 9, 'Gone.'
    from seeds where tool = 'refund'`);
  await run(`insert into callgate_conversations (${owned}, thread, handed_over, held_until, heard,
      active_at)
    select session_id, user_id, at, call_id, 1, 0, 0, at from seeds where n % 101 = 0`);
  await run(`insert into callgate_lines (${owned}, id, seq, speaker, source, text)
    select session_id, user_id, created_at, thread || ' ' || n, n,
      case when n % 2 = 0 then 'user' else 'assistant' end, 'server', 'A line about a bicycle.'
    from callgate_conversations cross join (select n from seeds where n < 10) as places`);
  await run("drop table seeds");
  if (isPostgres) {
    await run("vacuum analyze");
  }
}

if (process.send) {
  const endpoint = await openShop(process.argv[2]);
  const staffConsole = createConsole({ endpoint, password: PASSWORD });
  const [forStaff, forVisitors] = [staffConsole, endpoint].map((site) => toNodeListener(site));
  const server = createServer((request, response) =>
    (request.url.startsWith("/console") ? forStaff : forVisitors)(request, response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  process.send(server.address().port);
  await once(process, "disconnect");
  server.closeAllConnections();
  server.close();
  await endpoint.close();
}
