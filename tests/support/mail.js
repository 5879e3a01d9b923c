// An SMTP server on loopback, whose mails are read by a parser that is not the sender's.
import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

/** `mails` grows as they arrive. While `isDown` is set, each is turned away. */
export async function startMailbox(t, options = {}) {
  const mailbox = { mails: [], isDown: false };
  const server = new SMTPServer({
    authOptional: true,
    logger: false,
    disableReverseLookup: true,
    closeTimeout: 100,
    async onData(stream, { envelope }, done) {
      const mail = await simpleParser(stream);
      if (mailbox.isDown) {
        return done(Object.assign(new Error("Try later"), { responseCode: 451 }));
      }
      mailbox.mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
    ...options,
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return Object.assign(mailbox, { url: `smtp://127.0.0.1:${server.server.address().port}` });
}
