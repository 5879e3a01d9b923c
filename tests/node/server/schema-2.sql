-- A database as version 0.2.0 left it on 2026-12-31 at 10:00 UTC. See upgrade.test.js.
BEGIN TRANSACTION;
CREATE TABLE callgate_answers (
      id text primary key, question text not null, answer text not null, written_by text not null,
      created_at bigint not null);
CREATE TABLE callgate_calls (
      session_id text not null, user_id text, created_at bigint not null, id text primary key, key text not null, fingerprint text not null, repeats text,
      tool text not null, status text not null, outcome text not null, work text, open_for text,
      proposed text, confirmed text, staff_queue text, due_at bigint, started_at bigint, started_with text, unheard integer, unique (session_id, key));
INSERT INTO "callgate_calls" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'call_mybe7gg04d24b6e8f47edda6b0a2','done','2asnTt8jl9eGwBGN0qefKwf-dL6pwHzeWjuI5aRH9-M',NULL,'refund','done','{"result":"refunded"}',NULL,NULL,NULL,NULL,NULL,NULL,1798711200000,'{"arguments":"{\"id\":\"done\"}","values":{"total":10}}',NULL);
INSERT INTO "callgate_calls" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'call_mybe7gg04aa7ba0549bd270a3b59','unknown','z_RfZQnCNzH-ZcqCULwJxxLw4hELNIpm_wMwZBrc-LA',NULL,'refund','unknown','{"problems":[{"code":"failed","path":"","message":"The tool gave no answer. The action may have happened. Do not repeat it."}]}','{"arguments":"{\"id\":\"unknown\"}","decision":"confirm","definition":"mymLFKhrNXqYJRNwhLRcWUKXjlMsYr7fBcK3_ZW5fg8","isWrite":true,"personal":[],"firstPreview":"15a8543d83ec935567b3dc9b26730fd9","preview":{"id":"15a8543d83ec935567b3dc9b26730fd9","lines":[{"label":{"en":"Refund","fr":"Remboursement"},"value":30,"currency":"EUR"},{"label":"Items","value":["Helmet","Bell"]},{"label":"Ordered","value":"2026-12-24T09:00:00Z","type":"timestamp"}]},"confirmBy":"visitor","requester":{"audience":"member","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu","sessionEnd":1798797600000}}','MPSLdVXNEE-spwsiOohnZG','ldJn5OfvDKGPhX4l1YFJ6Z0fVlDSK4ccKkAHQaOYsng','ldJn5OfvDKGPhX4l1YFJ6Z0fVlDSK4ccKkAHQaOYsng','unknown',NULL,1798711200000,'{"arguments":"{\"id\":\"unknown\"}","values":{"total":30}}',NULL);
INSERT INTO "callgate_calls" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'call_mybe7gg04533a8d4b933183fddc4','approval','v9PHP3k4jGVAcDUIfS0RJw1ZTpl2Xve66hVNSaP-ewQ',NULL,'refund','needs_confirmation','{}','{"arguments":"{\"id\":\"approval\"}","decision":"confirm","definition":"mymLFKhrNXqYJRNwhLRcWUKXjlMsYr7fBcK3_ZW5fg8","isWrite":true,"personal":[],"firstPreview":"f4ab487e4974bec221c9a26b87d5461c","preview":{"id":"f4ab487e4974bec221c9a26b87d5461c","lines":[{"label":{"en":"Refund","fr":"Remboursement"},"value":500,"currency":"EUR"},{"label":"Items","value":["Helmet","Bell"]},{"label":"Ordered","value":"2026-12-24T09:00:00Z","type":"timestamp"}]},"escalation":[{"code":"rule","path":"","message":"Too much.","rule":1}],"confirmBy":"staff","agreed":"f4ab487e4974bec221c9a26b87d5461c","requester":{"audience":"member","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu","sessionEnd":1798797600000}}','MPSLdVXNEE-spwsiOohnZG','SBd7SxO_f6ovY1KKKaGXkIU5YQBPkzYr9vVxCArpl00','SBd7SxO_f6ovY1KKKaGXkIU5YQBPkzYr9vVxCArpl00','needs_confirmation',1799316000000,NULL,NULL,NULL);
INSERT INTO "callgate_calls" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'call_mybe7gg04ca8a61666aa4a88eaf6','card','NrV8rCuvbr4goheocJ-jFEtBriv4ZMINA2UmijiBnZU',NULL,'refund','needs_confirmation','{}','{"arguments":"{\"id\":\"card\"}","decision":"confirm","definition":"mymLFKhrNXqYJRNwhLRcWUKXjlMsYr7fBcK3_ZW5fg8","isWrite":true,"personal":[],"firstPreview":"287cf6afe5f882fe53ddcea04d51ac7d","preview":{"id":"287cf6afe5f882fe53ddcea04d51ac7d","lines":[{"label":{"en":"Refund","fr":"Remboursement"},"value":20.5,"currency":"EUR"},{"label":"Items","value":["Helmet","Bell"]},{"label":"Ordered","value":"2026-12-24T09:00:00Z","type":"timestamp"}]},"confirmBy":"visitor","requester":{"audience":"member","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu","sessionEnd":1798797600000}}','MPSLdVXNEE-spwsiOohnZG','TQ70hLD3ZOL3ntLBDLKk67Y0DcZL1aHu9Ht2VBtdF7g',NULL,NULL,1798713000000,NULL,NULL,NULL);
INSERT INTO "callgate_calls" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'call_mybe7gg0495187c7d2315efb7bdb','lead','7reP37d8DYKqmDU4tq1thD3Fqe873Jz8xNC0dXA2yO0',NULL,'contact','needs_confirmation','{}','{"arguments":"{\"name\":\"Visitor\",\"email\":\"visitor@example.com\"}","decision":"confirm","definition":"YfWWcAKxOmF2CjRa4Q1Oe10tivKTCwR_2FYv2-zaRhI","isWrite":true,"personal":["/name","/email","/phone","/message"],"confirmBy":"visitor","requester":{"audience":"member","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu","sessionEnd":1798797600000}}','MPSLdVXNEE-spwsiOohnZG','qo6j63gLFML8gOi_t5xb4vt0Aqevzmv8S4_5BtkZqu8',NULL,NULL,1798713000000,NULL,NULL,NULL);
CREATE TABLE callgate_clock (believed bigint not null, doubted bigint);
INSERT INTO "callgate_clock" VALUES(1798711200000,NULL);
CREATE TABLE callgate_conversations (
      session_id text not null, user_id text, created_at bigint not null, thread text not null, handed_over integer not null, held_until bigint not null,
      heard bigint not null, page text, primary key (session_id));
INSERT INTO "callgate_conversations" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'d42f9ac109a646899df49a80190dfec1',0,0,0,NULL);
CREATE TABLE callgate_counters (
      name text primary key, count bigint not null, expires_at bigint not null);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG sessions',1,1798711260000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG lookups minute',0,1798711260000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG lookups hour',0,1798714800000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG cards',5,1798714800000);
INSERT INTO "callgate_counters" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu started refund',2,1799402400000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG minute refund',2,1798711260000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG day refund',2,1798797600000);
INSERT INTO "callgate_counters" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu done refund',1,1799402400000);
CREATE TABLE callgate_facts (
      session_id text not null, user_id text, created_at bigint not null, call_id text primary key, fact text not null);
CREATE TABLE callgate_inbox (
      session_id text not null, user_id text, created_at bigint not null, call_id text primary key, kind text not null, tool text not null, arguments text not null,
      personal text not null, topic text, handled_at bigint, handled_by text);
CREATE TABLE callgate_journal (
      seq integer primary key, at bigint not null, event text not null, source text not null,
      call_id text, tool text, audience text, decision text, status text, duration_ms bigint,
      note text, digest text, hash text not null,
      session_id text, user_id text, name text, salt text, payload text);
INSERT INTO "callgate_journal" VALUES(1,1798711200000,'call','server','call_mybe7gg04d24b6e8f47edda6b0a2','refund','member','confirm','needs_confirmation',NULL,NULL,'HLeN4uA8mTjgZIgOwFRBTo12ZXrmltr87TMKXGZaK_o','Srm4IyZ18AKkLhzJqYo0ol9aDLcOfoF05SZ00O6FwWE','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'8ea7c0ad24f74341ab038b0665c6317a','{"key":"done","arguments":"{\"id\":\"done\"}","lookups":["get_order"]}');
INSERT INTO "callgate_journal" VALUES(2,1798711200000,'call','server','call_mybe7gg04d24b6e8f47edda6b0a2','refund','member','confirm','running',NULL,NULL,'B0skPlO2dtoXMZYvbgFdsMy-a7quX6YqqrYJydbhqE8','4T38cDPZpZ8xqNwqoSTIcMeEmAiHB_ZEY-THfhIGrIU','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'63306964e6244f2e822e636da9c830c5','{"key":"done","arguments":"{\"id\":\"done\"}","lookups":["get_order"],"preview":{"id":"3f0d98af0b24202d2ae16d7cb654d747","lines":[{"label":{"en":"Refund","fr":"Remboursement"},"value":10,"currency":"EUR"},{"label":"Items","value":["Helmet","Bell"]},{"label":"Ordered","value":"2026-12-24T09:00:00Z","type":"timestamp"}]}}');
INSERT INTO "callgate_journal" VALUES(3,1798711200000,'call','server','call_mybe7gg04d24b6e8f47edda6b0a2','refund','member','confirm','done',0,NULL,'vgmwwTzYEiF-1gJoCOIr70f83WDJo9ZVMVVcllDGqog','DwARnTG6R5eOhDRQL1tdqT4cnN8M9Lu7lh__ZpGFK3U','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'bc157da416ea4c449f3010e37c65362f','{"key":"done","arguments":"{\"id\":\"done\"}","result":"refunded"}');
INSERT INTO "callgate_journal" VALUES(4,1798711200000,'call','server','call_mybe7gg04aa7ba0549bd270a3b59','refund','member','confirm','needs_confirmation',NULL,NULL,'fBGuW7FVRxTG-lAxELQ4dByvbI6DbzGo1YZdq-pKixo','Qu3OuuRf8OGEYw5e3QmGFuWoqyWPVTj2LmvoJfahluo','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'3a5a4160b265426ba975aa0789f5d126','{"key":"unknown","arguments":"{\"id\":\"unknown\"}","lookups":["get_order"]}');
INSERT INTO "callgate_journal" VALUES(5,1798711200000,'call','server','call_mybe7gg04aa7ba0549bd270a3b59','refund','member','confirm','running',NULL,NULL,'ECN0JnP4V-n1XSd6U1neJWy7qZzvbCDaXPgyAJ1lbL0','ueS618PVha9hM3MTE_xlKfcK4pfoO81oOc_rrY2e4VM','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'4806b5349cf34629bb58bf247b2761f4','{"key":"unknown","arguments":"{\"id\":\"unknown\"}","lookups":["get_order"],"preview":{"id":"15a8543d83ec935567b3dc9b26730fd9","lines":[{"label":{"en":"Refund","fr":"Remboursement"},"value":30,"currency":"EUR"},{"label":"Items","value":["Helmet","Bell"]},{"label":"Ordered","value":"2026-12-24T09:00:00Z","type":"timestamp"}]}}');
INSERT INTO "callgate_journal" VALUES(6,1798711200000,'call','server','call_mybe7gg04aa7ba0549bd270a3b59','refund','member','confirm','unknown',1,NULL,'Ig4gY-r_XDoMyI-egJPH2hr5pohTzusKpi-o-oKikZU','_QhEdFUO_rp6EzGDY5F2wUUUCyx3eKTD5UliapA1dE8','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'210cd1fdaa9e4f49b26c6baf80daed09','{"key":"unknown","arguments":"{\"id\":\"unknown\"}","problems":[{"code":"failed","path":"","message":"The tool gave no answer. The action may have happened. Do not repeat it."}],"error":"''The line dropped.''"}');
INSERT INTO "callgate_journal" VALUES(7,1798711200000,'call','server','call_mybe7gg04533a8d4b933183fddc4','refund','member','confirm','needs_confirmation',NULL,NULL,'3KFKXt5hdhgLKdAwJl7Eh3_Zi5s-VjAlNViD3S04kPU','yEBtn6l7xzr85jGCEnMBhY3Dag1DEdObVVC8tG_jXPA','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'609cf2f53959485c978f599ec84cebe9','{"key":"approval","arguments":"{\"id\":\"approval\"}","lookups":["get_order"],"escalation":[{"code":"rule","path":"","message":"Too much.","rule":1}]}');
INSERT INTO "callgate_journal" VALUES(8,1798711200000,'call','server','call_mybe7gg04533a8d4b933183fddc4','refund','member','confirm','needs_confirmation',NULL,NULL,'VADNQqAllWYoWQPPaWSNq7zmTPr8n49T5mf8Zqy4Gvk','dEee7KsjcvCmL_7oCwutezDAOK42cLZBSLo3oukdoLM','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'ea9ad68c593f43c3afa9d3ec3058f9e8','{"key":"approval","arguments":"{\"id\":\"approval\"}","reason":"The visitor confirmed it, and a rule sends it to staff.","lookups":["get_order"],"preview":{"id":"f4ab487e4974bec221c9a26b87d5461c","lines":[{"label":{"en":"Refund","fr":"Remboursement"},"value":500,"currency":"EUR"},{"label":"Items","value":["Helmet","Bell"]},{"label":"Ordered","value":"2026-12-24T09:00:00Z","type":"timestamp"}]},"escalation":[{"code":"rule","path":"","message":"Too much.","rule":1}]}');
INSERT INTO "callgate_journal" VALUES(9,1798711200000,'call','server','call_mybe7gg04ca8a61666aa4a88eaf6','refund','member','confirm','needs_confirmation',NULL,NULL,'W4mjW4kTJLt5pYxH7cEyHe1dru_ZBNxfG1zKPVKtTv4','NUZCQgpPJgnbZG955Dv_yLrDkx3SCwLLhcr4F3VGUF0','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'4eab1e6c77734b28aa334236826a0ea8','{"key":"card","arguments":"{\"id\":\"card\"}","lookups":["get_order"]}');
INSERT INTO "callgate_journal" VALUES(10,1798711200000,'call','server','call_mybe7gg0495187c7d2315efb7bdb','contact','member','confirm','needs_confirmation',NULL,NULL,'v8dQpNZmIY2kOmmzblBpszUI81HZKVWCdc3l2vKsKMc','v4pkCUzlrigWGoSSHxW5FKPFOGY0O7EESgzs0gdtX1g','ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',NULL,'d318b7b2d7a44252a70dd88e49c8b0b5','{"key":"lead","arguments":"{\"name\":\"Visitor\",\"email\":\"visitor@example.com\"}","personal":["/name","/email","/phone","/message"]}');
CREATE TABLE callgate_leases (
      id text primary key, bucket text not null, expires_at bigint not null);
CREATE TABLE callgate_lines (
      session_id text not null, user_id text, created_at bigint not null, id text primary key, seq bigint not null, speaker text not null, source text not null,
      text text not null, written_by text);
CREATE TABLE callgate_migrations (version integer primary key);
INSERT INTO "callgate_migrations" VALUES(1);
INSERT INTO "callgate_migrations" VALUES(2);
CREATE TABLE callgate_model_use (
      day text primary key, requests bigint not null, estimated bigint not null,
      input bigint not null, output bigint not null);
CREATE TABLE callgate_outbox (
      session_id text not null, user_id text, created_at bigint not null, call_id text primary key, tool text not null, audience text not null,
      arguments text not null, personal text not null, attempts integer not null, due_at bigint,
      error text, notice text);
CREATE TABLE callgate_sessions (
      session_id text not null, user_id text, created_at bigint not null, audience text not null, identity text not null, expires_at bigint not null, secret text, was_anonymous integer,
      primary key (session_id));
INSERT INTO "callgate_sessions" VALUES('ses_2jzZ6XdAGAkDiQ2ZO2yBYxuu','u1',1798711200000,'member','FmsC0-WSHmCXVDZ0MR18B4Qs4qfrwDTL5_5oDFVJbAU',1798797600000,NULL,NULL);
CREATE TABLE callgate_staff_sessions (
      id text primary key, name text not null, expires_at bigint not null);
CREATE TABLE callgate_tallies (seq bigint primary key, totals text not null);
CREATE INDEX callgate_sessions_user on callgate_sessions (user_id) where user_id is not null;
CREATE INDEX callgate_sessions_created on callgate_sessions (created_at);
CREATE INDEX callgate_calls_user on callgate_calls (user_id) where user_id is not null;
CREATE INDEX callgate_calls_created on callgate_calls (created_at);
CREATE INDEX callgate_calls_open_for on callgate_calls (open_for) where open_for is not null;
CREATE INDEX callgate_calls_staff_queue on callgate_calls (staff_queue, created_at) where staff_queue is not null;
CREATE INDEX callgate_calls_due_at on callgate_calls (due_at) where due_at is not null;
CREATE INDEX callgate_journal_call_id on callgate_journal (call_id, seq) where call_id is not null;
CREATE INDEX callgate_journal_tool on callgate_journal (tool, seq) where tool is not null;
CREATE INDEX callgate_journal_name on callgate_journal (name, seq) where name is not null;
CREATE INDEX callgate_journal_status on callgate_journal (status, seq) where status is not null;
CREATE INDEX callgate_journal_session_id on callgate_journal (session_id, seq) where session_id is not null;
CREATE INDEX callgate_journal_user_id on callgate_journal (user_id, seq) where user_id is not null;
CREATE INDEX callgate_journal_notes on callgate_journal (event, seq) where note is not null;
CREATE INDEX callgate_inbox_user on callgate_inbox (user_id) where user_id is not null;
CREATE INDEX callgate_inbox_created on callgate_inbox (created_at);
CREATE INDEX callgate_inbox_topic on callgate_inbox (topic) where topic is not null;
CREATE INDEX callgate_facts_user on callgate_facts (user_id) where user_id is not null;
CREATE INDEX callgate_facts_created on callgate_facts (created_at);
CREATE INDEX callgate_outbox_user on callgate_outbox (user_id) where user_id is not null;
CREATE INDEX callgate_outbox_created on callgate_outbox (created_at);
CREATE INDEX callgate_journal_at on callgate_journal (at, seq);
CREATE INDEX callgate_counters_expires_at on callgate_counters (expires_at);
CREATE INDEX callgate_inbox_kind on callgate_inbox (kind, handled_at, created_at);
CREATE INDEX callgate_inbox_session_id on callgate_inbox (session_id);
CREATE INDEX callgate_facts_session_id on callgate_facts (session_id);
CREATE INDEX callgate_outbox_session_id on callgate_outbox (session_id);
CREATE INDEX callgate_outbox_tool on callgate_outbox (tool, due_at);
CREATE INDEX callgate_conversations_user on callgate_conversations (user_id) where user_id is not null;
CREATE INDEX callgate_conversations_created on callgate_conversations (created_at);
CREATE INDEX callgate_conversations_thread on callgate_conversations (thread);
CREATE INDEX callgate_lines_user on callgate_lines (user_id) where user_id is not null;
CREATE INDEX callgate_lines_created on callgate_lines (created_at);
CREATE INDEX callgate_lines_session_id on callgate_lines (session_id, seq);
COMMIT;
