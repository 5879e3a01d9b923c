// A real PostgreSQL on loopback, in a temporary folder, removed when the process that started it ends.
import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chownSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { postgresFolder } from "../../scripts/lib/postgres.js";
import { freePort } from "./ports.js";

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid?.() !== 0) {
    return {};
  }
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

const pools = new Map();

/** A connection is kept for a moment, since each new one is a new process of the server's. */
export async function queryPostgres(url, text) {
  if (!pools.has(url)) {
    const pool = new pg.Pool({
      connectionString: url,
      idleTimeoutMillis: 1000,
      allowExitOnIdle: true,
    });
    // A test may stop the server under an idle connection.
    pools.set(
      url,
      pool.on("error", () => {}),
    );
  }
  return (await pools.get(url).query(text)).rows;
}

export async function startPostgres() {
  const programs = postgresFolder();
  const folder = mkdtempSync(join(tmpdir(), "callgate-postgres-"));
  const options = { ...account(), cwd: folder };
  if (options.uid) {
    chownSync(folder, options.uid, options.gid);
  }
  const data = ["--pgdata", join(folder, "data")];
  const run = (name, ...args) =>
    promisify(execFile)(join(programs, name), [...data, ...args], options);

  const halt = ["stop", "--mode=immediate"];
  // A killed process runs no exit handler, but its end of a pipe closes however it dies.
  const cleanUp = 'read nothing; "$@"; rm -rf "$0"';
  const command = ["-c", cleanUp, folder, join(programs, "pg_ctl"), ...data, ...halt];
  const stdio = ["pipe", "ignore", "ignore"];
  spawn("sh", command, { ...options, stdio, detached: true }).unref();

  await run("initdb", "--username=test", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync");
  const port = await freePort();
  // The tests end processes, never the machine, so nothing written is lost without fsync.
  const off = ["fsync", "full_page_writes", "autovacuum", "jit"].map((name) => `-c ${name}=off`);
  const settings = `-p ${port} -h 127.0.0.1 -c unix_socket_directories= -N 300 ${off.join(" ")}`;
  const start = () =>
    run("pg_ctl", "start", "--timeout=600", "--log", join(folder, "log"), "-o", settings);
  await start();

  const url = `postgres://test@127.0.0.1:${port}/postgres`;
  return {
    url,
    start,
    /** Stops at once, as a crash would. */
    stop: () => run("pg_ctl", ...halt),
    newDatabase: () => newSchema(url),
  };
}

let schemas = 0;

/** The URL of an empty schema in the database at `url`. It is much quicker to make than a database. */
export async function newSchema(url) {
  const schema = `test${++schemas}`;
  await queryPostgres(url, `create schema ${schema}`);
  const options = encodeURIComponent(`-c search_path=${schema}`);
  // On a busy machine, a burst on two instances can wait for the write lock past the store's 10 s.
  return `${url}?options=${options}&query_timeout=120000`;
}

/**
 * The URL of a database for this process alone, since the store's write lock spans a database. It
 * is on the server that run.js started, or else on a new one.
 */
export async function ownDatabase() {
  const shared = process.env.CALLGATE_TEST_POSTGRES;
  if (!shared) {
    return (await startPostgres()).url;
  }
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await queryPostgres(shared, `create database ${name}`);
  return new URL(name, shared).href;
}
