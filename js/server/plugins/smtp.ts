// Sends plain-text mail, for notices to the team and for the codes of `builtin: verify`.
import { unescape as percentDecoded } from "node:querystring";
import { createTransport } from "nodemailer";
import addressparser from "nodemailer/lib/addressparser";
import { expectOption } from "../config/check.js";
import type { EmailOptions } from "../config/notify.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/i;

export interface Mailbox {
  name: string;
  address: string;
}

export interface Mail {
  to: Mailbox[];
  subject: string;
  text: string;
  replyTo?: Mailbox | undefined;
  messageId?: string;
  /** The addresses that it is delivered to, if not all of `to`. */
  only?: string[] | undefined;
  signal: AbortSignal;
}

export interface Mailer {
  host: string;
  /** The team's addresses: `to`, or else the URL's user if that is an address. */
  team: Mailbox[];
  /** Resolves to the recipients that the server refused. It rejects if nobody got the mail. */
  send(mail: Mail): Promise<{ address: string; isTemporary: boolean }[]>;
}

/** The mailboxes in text such as `"Doe, Jane" <jane@example.com>, joe@example.com`, or none. */
export function mailboxesIn(given: unknown): Mailbox[] {
  const found = [given ?? []].flat().flatMap((text) => addressparser(`${text}`, { flatten: true }));
  return found.every(({ address }) => /^[^\s@]+@[^\s@]+$/.test(address)) ? found : [];
}

/** Throws if the options cannot be used. `place` names them in that error. */
export function createMailer({ smtp, to, from }: EmailOptions, place: string): Mailer {
  const url = URL.canParse(smtp) ? new URL(smtp) : undefined;
  const isSmtp = /^smtps?:$/.test(url?.protocol ?? "") && Boolean(url?.hostname);
  const example = '"smtps://user:password@mail.example.com", with the password percent-encoded';
  expectOption(isSmtp, `${place}.smtp`, `a URL such as ${example}`);
  const { hostname: host, username, searchParams } = url as URL;
  const isLocal = LOOPBACK.test(host);

  const account = mailboxesIn(percentDecoded(username));
  const team = to === undefined ? account : mailboxesIn(to);
  expectOption(to === undefined || team.length > 0, `${place}.to`, "the team's email address");
  // A mail server on this machine puts its own domain in place of "localhost", or is only for tests.
  const usual = [...account, ...team, ...mailboxesIn(isLocal ? "no-reply@localhost" : undefined)];
  const [sender] = from === undefined ? usual : mailboxesIn(from);
  expectOption(sender !== undefined, `${place}.from`, "the email address that mail comes from");

  // A password and a visitor's details cross a network only under TLS, unless the URL says otherwise.
  const saysTls = searchParams.has("requireTLS") || searchParams.has("ignoreTLS");
  const tls = isLocal ? { ignoreTLS: true } : { requireTLS: true };
  const transport = createTransport({ url: smtp, ...(!saysTls && tls) });

  return {
    host,
    team,
    async send({ only, ...mail }) {
      const { rejectedErrors = [] } = await transport
        .sendMail({
          ...mail,
          from: sender,
          ...(only && { envelope: { from: sender?.address, to: only } }),
          headers: { "Auto-Submitted": "auto-generated" },
        })
        .catch((cause) => {
          throw new Error(`No mail could be sent through ${host}: ${cause.message}`, { cause });
        });
      return rejectedErrors.map(({ recipient = "", responseCode = 500 }) => ({
        address: recipient,
        isTemporary: responseCode < 500,
      }));
    },
  };
}
