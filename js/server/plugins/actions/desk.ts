// The webhooks that need staff: those that have failed, and those whose tool has lost its webhook.
import { type StaffAct, staffEntry } from "../../journal/entry.js";
import { JOURNAL_LIMITS } from "../../journal/limits.js";
import { type Backlog, backlogOf } from "../../store/backlog.js";
import type { Store } from "../../store/store.js";
import { type Kept, keptOf } from "../kept-call.js";
import { causeOf } from "./outbox.js";

export interface StuckWebhook extends Kept {
  /** What `retry` and `discard` take as `callId`. */
  id: string;
  /** For a notice to the team, its receiver's place in the options. */
  receiver: string | undefined;
  attempts: number;
  error: string | undefined;
  /** False once the manifest or the options no longer have its receiver. */
  hasReceiver: boolean;
  /** Undefined if nothing will try it again. */
  nextAt: number | undefined;
}

export class WebhookDesk {
  readonly #store: Store;
  readonly #served: string[];

  constructor(store: Store, receivers: string[]) {
    this.#store = store;
    this.#served = receivers;
  }

  backlog(): Promise<Backlog> {
    return backlogOf(this.#store.db, (order) =>
      this.#stuck().select(["call_id as item", "created_at"]).orderBy("created_at", order),
    );
  }

  /** The oldest first. */
  async list({ offset, limit }: { offset: number; limit: number }): Promise<StuckWebhook[]> {
    const stuck = this.#stuck().selectAll().orderBy("created_at").orderBy("call_id");
    return (await stuck.limit(limit).offset(offset).execute()).map((row) => {
      const hasReceiver = this.#served.includes(row.tool);
      const { callId, tool } = causeOf(row);
      return {
        ...keptOf({ ...row, call_id: callId, tool }),
        id: row.call_id,
        receiver: row.notice ? row.tool : undefined,
        attempts: row.attempts,
        error: row.error ?? undefined,
        hasReceiver,
        nextAt: (hasReceiver ? row.due_at : null) ?? undefined,
      };
    });
  }

  /** Makes the failed webhook of `act.callId` due now, or else all. False if there was none. */
  async retry(act: StaffAct): Promise<boolean> {
    const failed = this.#store.db
      .selectFrom("callgate_outbox")
      .select("call_id")
      .where("error", "is not", null)
      .where((row) => row.and(act.callId === undefined ? {} : { call_id: act.callId }))
      .orderBy("call_id")
      .limit(JOURNAL_LIMITS.changeRows);

    for (let after = ""; ; ) {
      const page = (await failed.where("call_id", ">", after).execute()).map((row) => row.call_id);
      const last = page.at(-1);
      if (last === undefined) {
        return after !== "";
      }
      await this.#store.write(async (transaction) => {
        const outbox = transaction.db.updateTable("callgate_outbox");
        await outbox.set({ due_at: Date.now() }).where("call_id", "in", page).execute();
        if (after === "") {
          transaction.append(staffEntry(act));
        }
      });
      after = last;
    }
  }

  /** Deletes a webhook that nothing will try again. False if there was none. */
  discard(act: StaffAct & { callId: string }): Promise<boolean> {
    return this.#store.write(async (transaction) => {
      const { numDeletedRows } = await transaction.db
        .deleteFrom("callgate_outbox")
        .where("call_id", "=", act.callId)
        .$if(this.#served.length > 0, (query) =>
          query.where((row) => row("due_at", "is", null).or("tool", "not in", this.#served)),
        )
        .executeTakeFirstOrThrow();
      if (numDeletedRows > 0) {
        transaction.append(staffEntry(act));
      }
      return numDeletedRows > 0;
    });
  }

  #stuck() {
    const served = this.#served;
    return this.#store.db
      .selectFrom("callgate_outbox")
      .$if(served.length > 0, (query) =>
        query.where((row) => row("error", "is not", null).or("tool", "not in", served)),
      );
  }
}
