import { PostgresDialect, type PostgresPoolClient } from "kysely";
import pg from "pg";
import { FIXED } from "../config/limits.js";
import { DatabaseError, decodeRows, type Engine, encodeParameters } from "./connection.js";

/** "callgate" in ASCII, as the number of the advisory lock. */
const WRITE_LOCK = "7161124082551059557";

function ignore(): void {}

/** psql takes `sslmode=require` to mean any certificate. The driver checks it, which is safer. */
function explained(cause: NodeJS.ErrnoException): Error {
  if (!/CERT|LEAF_SIGNATURE/.test(cause.code ?? "")) {
    return cause;
  }
  const advice =
    "Add sslrootcert=FILE to the URL, with your provider's CA certificate, or use " +
    "sslmode=no-verify to encrypt without checking the server.";
  return new Error(`${cause.message}. ${advice}`, { cause });
}

export function openPostgres(url: string): Engine {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);

  const pool = new pg.Pool({
    connectionString: url,
    types,
    keepAlive: true,
    connectionTimeoutMillis: FIXED.postgresWaitMs,
    query_timeout: FIXED.postgresWaitMs,
  });
  // A lost connection fails its next query, which is where it is reported. Unheard, these events
  // would end the process.
  pool.on("error", ignore);
  pool.on("connect", (client) => client.on("error", ignore));

  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect().catch((cause) => {
      throw new DatabaseError(explained(cause));
    });
    let lost: DatabaseError | undefined;

    async function query(text: string, parameters: readonly unknown[]) {
      if (lost) {
        throw lost;
      }
      try {
        const result = await client.query(text, encodeParameters(parameters));
        decodeRows(result.rows ?? []);
        return result;
      } catch (cause) {
        const error = new DatabaseError(cause);
        // Without the server's own answer, nothing is known of the connection's state.
        if (!(cause instanceof pg.DatabaseError)) {
          lost = error;
        }
        throw error;
      }
    }
    // Kysely's type also covers cursors, which the store never uses.
    return { query, release: () => client.release(lost) } as unknown as PostgresPoolClient;
  }

  return {
    dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }),
    // Read committed, so that what follows the lock sees the last holder's work. The timeout frees
    // the lock of an instance that froze while holding it.
    begin: `begin isolation level read committed;
      set local idle_in_transaction_session_timeout = ${FIXED.postgresWaitMs};
      select pg_advisory_xact_lock(${WRITE_LOCK})`,
    rowNumber: "bigint",
  };
}
