// A notice as a plain-text email. Nothing that a visitor wrote goes in a header.
import { createTransport } from "nodemailer";
import { expectOption } from "../../../config/check.js";
import type { EmailOptions } from "../../../config/notify.js";
import type { Receiver } from "../courier.js";
import { ACTION_LIMITS } from "../limits.js";
import { type Compose, wholeText } from "./notice.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/i;
const ADDRESS = /^[^\r\n]*[^\s@]@[^\s@][^\r\n]*$/;

export function mailReceiver(
  { smtp, to, from }: EmailOptions,
  place: string,
  compose: Compose,
): Receiver {
  const url = URL.canParse(smtp) ? new URL(smtp) : undefined;
  const isSmtp = /^smtps?:$/.test(url?.protocol ?? "") && Boolean(url?.hostname);
  const example = '"smtps://user:password@mail.example.com", with the password percent-encoded';
  expectOption(isSmtp, `${place}.smtp`, `a URL such as ${example}`);
  const { hostname, username, searchParams } = url as URL;

  const own = username.replace(/%40/i, "@");
  const recipients = [to ?? own].flat();
  const isAddress = (text: unknown) => typeof text === "string" && ADDRESS.test(text);
  expectOption(
    recipients.length > 0 && recipients.every(isAddress),
    `${place}.to`,
    "the team's email address",
  );
  const sender = from ?? (isAddress(own) ? own : recipients[0]?.split(/[,;]/)[0]);
  expectOption(isAddress(sender), `${place}.from`, "an email address");

  // A password and a visitor's details cross a network only under TLS, unless the URL says otherwise.
  const saysTls = searchParams.has("requireTLS") || searchParams.has("ignoreTLS");
  const tls = LOOPBACK.test(hostname) ? { ignoreTLS: true } : { requireTLS: true };
  const transport = createTransport({ url: smtp, ...(!saysTls && tls) });

  return {
    timeoutMs: ACTION_LIMITS.noticeMs,
    async attempt(row, signal) {
      const notice = await compose(row, (text) => text);
      const mail = {
        from: sender,
        to: recipients,
        subject: notice.title,
        text: `${wholeText(notice)}\n`,
        // The same on every attempt, so that a mailbox can drop a repeat.
        messageId: `<${row.call_id}@callgate.invalid>`,
        headers: { "Auto-Submitted": "auto-generated" },
        signal,
      };
      try {
        const { rejected } = await transport.sendMail(mail);
        // A mail that some recipients refused is not sent again, since the others would get it
        // twice.
        const error = `${hostname} refused the mail for ${rejected.join(", ")}.`;
        return rejected.length > 0 ? { error, isFinal: true } : undefined;
      } catch (error) {
        return { error: `No mail could be sent through ${hostname}: ${(error as Error).message}` };
      }
    },
  };
}
