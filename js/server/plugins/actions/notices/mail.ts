// A notice as a plain-text email. Of what a visitor wrote, only their address goes in a header.
import { type Mailer, mailboxesIn } from "../../smtp.js";
import type { Receiver } from "../courier.js";
import { ACTION_LIMITS } from "../limits.js";
import { causeOf } from "../outbox.js";
import { type Compose, wholeText } from "./notice.js";

export function mailReceiver({ host, team, send }: Mailer, compose: Compose): Receiver {
  return {
    timeoutMs: ACTION_LIMITS.noticeMs,
    async attempt(row, signal) {
      const notice = await compose(row, (text) => text);
      const { remaining } = causeOf(row);
      const refused = await send({
        to: team,
        only: remaining,
        replyTo: mailboxesIn(notice.email).find(({ address }) => address === notice.email),
        subject: notice.title,
        text: `${wholeText(notice)}\n`,
        // The same on every attempt, so that a mailbox can drop a repeat.
        messageId: `<${row.call_id}@callgate.invalid>`,
        signal,
      });
      if (refused.length === 0) {
        return undefined;
      }
      const addresses = refused.map(({ address }) => address);
      return {
        error: `${host} refused the mail for ${addresses.join(", ")}.`,
        isFinal: !refused.some(({ isTemporary }) => isTemporary),
        remaining: addresses,
      };
    },
  };
}
