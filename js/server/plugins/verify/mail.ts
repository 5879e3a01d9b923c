// The mail that carries a code. A stranger chooses its address, so it holds nothing that they wrote.
import { textIn } from "../../../wording/local-text.js";
import type { EmailOptions } from "../../config/notify.js";
import type { EndpointOptions } from "../../config/options.js";
import { createMailer } from "../smtp.js";
import type { SendCode } from "./confirm.js";

const SUBJECT = { en: "Your verification code", fr: "Votre code de vérification" };

const TEXT = {
  en: `Your verification code is {code}.

Enter it within ten minutes, on the page where you asked for it. It gives access to your details, so give it to nobody else.

If you did not ask for a code, you can ignore this message.
`,
  fr: `Votre code de vérification est {code}.

Saisissez-le dans les dix minutes, sur la page où vous l’avez demandé. Il donne accès à vos informations\u00a0: ne le communiquez à personne.

Si vous n’avez pas demandé de code, vous pouvez ignorer ce message.
`,
};

function mailOptions({ notify, secrets = process.env }: EndpointOptions): EmailOptions {
  const [given] = [notify?.email ?? []].flat() as EmailOptions[];
  const smtp = secrets.CALLGATE_SMTP_URL?.trim();
  const options =
    given ?? (smtp && { smtp, from: secrets.CALLGATE_MAIL_FROM?.trim() || undefined });
  if (!options) {
    throw new TypeError(
      '"builtin: verify" mails a code. Set CALLGATE_SMTP_URL, or give the tool a handler that sends it.',
    );
  }
  return options;
}

/** Throws if the options name no mail server. */
export function mailedCodes(options: EndpointOptions): SendCode {
  const mailer = createMailer(mailOptions(options), "notify.email");
  return async ({ email }, { code, language, signal }) => {
    await mailer.send({
      to: [{ name: "", address: email }],
      subject: textIn(SUBJECT, language) ?? SUBJECT.en,
      text: (textIn(TEXT, language) ?? TEXT.en).replace("{code}", code),
      signal,
    });
  };
}
