-- A database as version 0.1.0 left it on 2026-12-01 at 10:00 UTC. See upgrade.test.js.
BEGIN TRANSACTION;
CREATE TABLE callgate_calls (
      session_id text not null, user_id text, created_at bigint not null, id text primary key, key text not null, fingerprint text not null, repeats text,
      tool text not null, status text not null, outcome text not null, work text, open_for text,
      proposed text, confirmed text, staff_queue text, due_at bigint, unique (session_id, key));
INSERT INTO "callgate_calls" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'call_mx4izwg04a7ab473694776630485','done','d7OA6RmB_7EwdzOdcWPEvLUYZEoEuIx6qQ1hmEQETqQ',NULL,'book','done','{"result":"booked"}',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "callgate_calls" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'call_mx4izwg04ef0a8126c1a5cedeba4','card','Ohg43q4dqisgI3UslRftLcDId25JpS2L8Gf5-3tKfk8',NULL,'book','needs_confirmation','{}','{"requester":{"audience":"public","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_HHaBilwboVh5oP3sV8vfMbgS","sessionEnd":1796205600000},"arguments":"{\"n\":2,\"email\":\"visitor@example.com\"}","decision":"confirm","confirmBy":"visitor","definition":"mSsG38j9NR2cPfW2nmU5Aflfzv0yfG57nDfueD7HUN4","isWrite":true,"personal":["/email"]}','MPSLdVXNEE-spwsiOohnZG','eqhJ28muSxy_n-GEFEt6NdmSsoWDpWcpywe70MA-mGc',NULL,NULL,1796121000000);
INSERT INTO "callgate_calls" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'call_mx4izwg048119ac179390c58580c','approval','xxLRdA5x0xGTCiKajAHQlqu9nYKoU-mCDA18bbkP_HQ',NULL,'refund','needs_confirmation','{}','{"requester":{"audience":"public","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_HHaBilwboVh5oP3sV8vfMbgS","sessionEnd":1796205600000},"arguments":"{\"n\":3}","decision":"confirm","confirmBy":"staff","definition":"qXZEp0sNdZ1K2scR1N0oNVXEVRI0hRXA-U7vAGi6-ko","isWrite":true,"personal":[]}','MPSLdVXNEE-spwsiOohnZG','Q7UWwIgsualPZYyy-SlnTIvcWXs6NVI7jAOc_y3OIOU',NULL,'needs_confirmation',1796724000000);
INSERT INTO "callgate_calls" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'call_mx4izwg0456aaebd2264ab60dd7c','unknown','rw1B3Bf3qd_AWtaN7NGVQmC-ne-tl57oRPjYkpBBgqM',NULL,'charge','unknown','{"problems":[{"code":"timeout","path":"","message":"The tool did not answer in time. The action may have happened. Do not repeat it."}]}','{"requester":{"audience":"public","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_HHaBilwboVh5oP3sV8vfMbgS","sessionEnd":1796205600000},"arguments":"{\"n\":4,\"email\":\"a\"}","decision":"allow","definition":"N6Kqn8RKrm1ViS5DOYXhfAlNpJQspEn6Uqi5nMSI5uY","isWrite":true,"personal":[]}','MPSLdVXNEE-spwsiOohnZG','DHIKMsUjeYHw0JgmrZ-wZctgM2x7hEPpodTBjauj1Xc',NULL,'unknown',NULL);
INSERT INTO "callgate_calls" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'call_mx4izwg0449aa4d3ffe358541ffa','denied','uFtRlJqaS-QkOZZud4gXIalBaXy-SIOHNItlQ8sa1-s',NULL,'book','denied','{"problems":[{"code":"rule","path":"","message":"Too many."}]}',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "callgate_calls" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'call_mx4izwg04cd8938e56f38e435a30','lead','o1e7suNP2Rk0oec6eFWTv-3FMtPUFwBXTONdVAFSBsM',NULL,'contact','needs_confirmation','{}','{"requester":{"audience":"public","user":{"id":"u1"},"userId":"u1","bucket":"MPSLdVXNEE-spwsiOohnZG","sessionId":"ses_HHaBilwboVh5oP3sV8vfMbgS","sessionEnd":1796205600000},"arguments":"{\"name\":\"A visitor\",\"email\":\"visitor@example.com\"}","decision":"confirm","confirmBy":"visitor","definition":"pLK8GQh6v1_OSuMHgu0IfRQgUNKkP4KAbdW4djwBHIU","isWrite":true,"personal":["/name","/email","/phone","/message"]}','MPSLdVXNEE-spwsiOohnZG','6rYkfQN_jf_jxvFh0rDEhlIB9Y5D96xOtVQFuTzkSjk',NULL,NULL,1796121000000);
CREATE TABLE callgate_counters (
      name text primary key, count bigint not null, expires_at bigint not null);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG sessions',1,1796119260000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG cards',4,1796122800000);
INSERT INTO "callgate_counters" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS started charge',1,1796810400000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG minute charge',1,1796119260000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG day charge',1,1796205600000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG refusals server',1,1796122800000);
INSERT INTO "callgate_counters" VALUES('site refusals server',1,1796205600000);
INSERT INTO "callgate_counters" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS started book',1,1796810400000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG minute book',1,1796119260000);
INSERT INTO "callgate_counters" VALUES('MPSLdVXNEE-spwsiOohnZG day book',1,1796205600000);
INSERT INTO "callgate_counters" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS done book',1,1796810400000);
CREATE TABLE callgate_facts (
      session_id text not null, user_id text, created_at bigint not null, call_id text primary key, fact text not null);
CREATE TABLE callgate_inbox (
      session_id text not null, user_id text, created_at bigint not null, call_id text primary key, kind text not null, tool text not null, arguments text not null,
      personal text not null, topic text, handled_at bigint);
CREATE TABLE callgate_journal (
      seq integer primary key, at bigint not null, event text not null, source text not null,
      call_id text, tool text, audience text, decision text, status text, duration_ms bigint,
      note text, digest text, hash text not null,
      session_id text, user_id text, name text, salt text, payload text);
INSERT INTO "callgate_journal" VALUES(1,1796119200000,'call','server','call_mx4izwg04a7ab473694776630485','book','public','confirm','needs_confirmation',NULL,NULL,'aXZC03tykKHtt8xnqmiB6VakkgPc3gVvZTCTQC71Kv0','c7YY3DQSMw1n9CXbb393pkoPjcrzAgvlgIACBGGYYRA','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'dfe65cde095041f1add53b2d9a82c327','{"key":"done","arguments":"{\"n\":1}","personal":["/email"]}');
INSERT INTO "callgate_journal" VALUES(2,1796119200000,'call','server','call_mx4izwg04ef0a8126c1a5cedeba4','book','public','confirm','needs_confirmation',NULL,NULL,'8Vq8fQHV4AGbiE4I-RWQgLaHtErw3udAYWB-TwJodnA','e7RoeQSpCt56eOcQQLSyzwu4Heinhk53QiVuQR2i3CI','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'45cbddda035c46a7b0a2b2e701b00018','{"key":"card","arguments":"{\"n\":2,\"email\":\"visitor@example.com\"}","personal":["/email"]}');
INSERT INTO "callgate_journal" VALUES(3,1796119200000,'call','server','call_mx4izwg048119ac179390c58580c','refund','public','confirm','needs_confirmation',NULL,NULL,'xPmnitI4VK-SDpTI_BdXYPPcmUmIPggOyPDWYaypTgE','Lx4MQzCMwYdrhHpmFf5h_PP_PcwIAuY_dH7HYxjHwTw','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'e03dccd4c9be4e3594f1ded61cfc8337','{"key":"approval","arguments":"{\"n\":3}"}');
INSERT INTO "callgate_journal" VALUES(4,1796119200000,'call','server','call_mx4izwg0456aaebd2264ab60dd7c','charge','public','allow','running',NULL,NULL,'04l3sF_gjLDgwl0k9OwZ696lZMCWQf8LFJQRja0SZvo','tqW60Dap1ZwHASoojjQ4dSbn8B9RZrLuKtHxzAs3W3Y','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'da54b22219294eb0bbaba29b4cdc3ebf','{"key":"unknown","arguments":"{\"n\":4,\"email\":\"a\"}"}');
INSERT INTO "callgate_journal" VALUES(5,1796119200000,'call','server','call_mx4izwg0456aaebd2264ab60dd7c','charge','public','allow','unknown',100,NULL,'1wv41gTyOU_zCibXFzko2yQeNU3Jll8OY6JX96Ctzxg','btL5EsgRTTVYRSPtCXavDmjVoT_snkUdKfdgapR7j8M','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'76b735e7897f4c478696f1cf61125016','{"key":"unknown","arguments":"{\"n\":4,\"email\":\"a\"}","problems":[{"code":"timeout","path":"","message":"The tool did not answer in time. The action may have happened. Do not repeat it."}]}');
INSERT INTO "callgate_journal" VALUES(6,1796119200000,'call','server','call_mx4izwg0449aa4d3ffe358541ffa','book','public','deny','denied',NULL,NULL,'ZI2t71OTIlvuJ9RcYrB1tlRrD9KJ21sBVweOuD6ptck','uqSk-cl2Ri2VoXa5A0TQW6CvhSH3A6F32oUFBXDReHs','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'81fc53ad434f41f7a6a13f5531bbec29','{"key":"denied","arguments":"{\"n\":10}","personal":["/email"],"problems":[{"code":"rule","path":"","message":"Too many."}]}');
INSERT INTO "callgate_journal" VALUES(7,1796119200000,'call','server','call_mx4izwg04cd8938e56f38e435a30','contact','public','confirm','needs_confirmation',NULL,NULL,'He4JKrcSIx29DYrWPNICa7cHngBboKFSk6agP8jNQGU','9cbrjfr0RCvXM9V5YVXyWbIWQL3qQO6y6ofbLNMqY1M','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'c11c6d8423c74dd59b875b3d908f4fdc','{"key":"lead","arguments":"{\"name\":\"A visitor\",\"email\":\"visitor@example.com\"}","personal":["/name","/email","/phone","/message"]}');
INSERT INTO "callgate_journal" VALUES(8,1796119200000,'call','server','call_mx4izwg04a7ab473694776630485','book','public','confirm','running',NULL,NULL,'rCKhj_vwy3xSMvocb4s5ptEuxUQVEj7iHRJFeETsmwM','eZosmFFotpymZ0hzQSye2BA-GTBnuaRSAVzUTVU68Wg','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'69384629fcad4e4badbe5b235bf3136c','{"key":"done","arguments":"{\"n\":1}","personal":["/email"]}');
INSERT INTO "callgate_journal" VALUES(9,1796119200000,'call','server','call_mx4izwg04a7ab473694776630485','book','public','confirm','done',1,NULL,'Wgi0SlBTfCdNYIQ3cY-GZOxnEFqgGjhyxqggI2MZGx0','Iakb37Rczl5vizdkvy1Hi6Vv3_4trDBzJPOU_qNbZAo','ses_HHaBilwboVh5oP3sV8vfMbgS','u1',NULL,'7345472f3fcb40c0acbff48e3785e87a','{"key":"done","arguments":"{\"n\":1}","personal":["/email"],"result":"booked"}');
CREATE TABLE callgate_leases (
      id text primary key, bucket text not null, expires_at bigint not null);
CREATE TABLE callgate_migrations (version integer primary key);
INSERT INTO "callgate_migrations" VALUES(1);
CREATE TABLE callgate_outbox (
      session_id text not null, user_id text, created_at bigint not null, call_id text primary key, tool text not null, audience text not null,
      arguments text not null, personal text not null, attempts integer not null, due_at bigint,
      error text);
CREATE TABLE callgate_sessions (
      session_id text not null, user_id text, created_at bigint not null, audience text not null, identity text not null, expires_at bigint not null,
      primary key (session_id));
INSERT INTO "callgate_sessions" VALUES('ses_HHaBilwboVh5oP3sV8vfMbgS','u1',1796119200000,'public','XtobworFpD7QdQvwLd7ffdQHaW0kPckbVgTOD25v1WQ',1796205600000);
CREATE TABLE callgate_staff_sessions (
      id text primary key, name text not null, expires_at bigint not null);
CREATE INDEX callgate_sessions_user on callgate_sessions (user_id) where user_id is not null;
CREATE INDEX callgate_sessions_created on callgate_sessions (created_at);
CREATE INDEX callgate_calls_user on callgate_calls (user_id) where user_id is not null;
CREATE INDEX callgate_calls_created on callgate_calls (created_at);
CREATE INDEX callgate_calls_open_for on callgate_calls (open_for) where open_for is not null;
CREATE INDEX callgate_calls_staff_queue on callgate_calls (staff_queue, created_at) where staff_queue is not null;
CREATE INDEX callgate_calls_due_at on callgate_calls (due_at) where due_at is not null;
CREATE INDEX callgate_counters_expires_at on callgate_counters (expires_at) where expires_at is not null;
CREATE INDEX callgate_journal_at on callgate_journal (at, seq) where at is not null;
CREATE INDEX callgate_journal_call_id on callgate_journal (call_id, seq) where call_id is not null;
CREATE INDEX callgate_journal_tool on callgate_journal (tool, seq) where tool is not null;
CREATE INDEX callgate_journal_name on callgate_journal (name, seq) where name is not null;
CREATE INDEX callgate_journal_status on callgate_journal (status, seq) where status is not null;
CREATE INDEX callgate_journal_session_id on callgate_journal (session_id, seq) where session_id is not null;
CREATE INDEX callgate_journal_user_id on callgate_journal (user_id, seq) where user_id is not null;
CREATE INDEX callgate_journal_notes on callgate_journal (event, seq) where note is not null;
CREATE INDEX callgate_inbox_user on callgate_inbox (user_id) where user_id is not null;
CREATE INDEX callgate_inbox_created on callgate_inbox (created_at);
CREATE INDEX callgate_inbox_kind on callgate_inbox (kind, handled_at, created_at) where kind is not null;
CREATE INDEX callgate_inbox_session_id on callgate_inbox (session_id) where session_id is not null;
CREATE INDEX callgate_inbox_topic on callgate_inbox (topic) where topic is not null;
CREATE INDEX callgate_facts_user on callgate_facts (user_id) where user_id is not null;
CREATE INDEX callgate_facts_created on callgate_facts (created_at);
CREATE INDEX callgate_facts_session_id on callgate_facts (session_id) where session_id is not null;
CREATE INDEX callgate_outbox_user on callgate_outbox (user_id) where user_id is not null;
CREATE INDEX callgate_outbox_created on callgate_outbox (created_at);
CREATE INDEX callgate_outbox_session_id on callgate_outbox (session_id) where session_id is not null;
CREATE INDEX callgate_outbox_tool on callgate_outbox (tool, due_at) where tool is not null;
COMMIT;
