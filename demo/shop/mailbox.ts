// Stands for the team's mailbox: an SMTP server on this machine, which prints what it receives.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

/** Resolves to its URL. It does not keep the process alive. */
export async function openMailbox(): Promise<string> {
  const mailbox = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    async onData(stream, _session, done) {
      const { text = "" } = await simpleParser(stream);
      console.log(`\nMail to the team\n${text.replace(/^/gm, "  | ")}`);
      done();
    },
  });
  const server = mailbox.listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `smtp://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
