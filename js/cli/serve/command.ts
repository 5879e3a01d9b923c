// callgate serve
import { defineCommand, EXIT } from "../command.js";
import { usualManifest } from "../flags.js";
import { FLAGS } from "./flags.js";

const NOTES = `Environment:
  CALLGATE_MODEL_NAME        The model. Without one, tools are served but there is no chat.
  CALLGATE_MODEL_KEY         The provider's API key.
  CALLGATE_MODEL_FORMAT      openai-responses (default for OpenAI's own API), openai-chat (default
                             for any other URL), anthropic or gemini.
  CALLGATE_MODEL_URL         Default: the provider's own API.
  CALLGATE_MODEL_SYSTEM      A short system prompt, in place of callgate.prompt.md.
  CALLGATE_IDENTITY_SECRET   What your site signs its visitors' identities with. At least 32 bytes.
  CALLGATE_MODEL_BODY        JSON to merge into each request, such as {"temperature":0}.
  CALLGATE_MODEL_MAX_TOKENS  The cap on one reply. Default: 16000.
  CALLGATE_MODEL_VENDOR      Who serves openai-chat: openai, mistral or other.
  CALLGATE_DOCUMENTS         In place of --documents.
  CALLGATE_DOCUMENTS_URL     Where the documents are published, so that sources are links.
  CALLGATE_TRANSCRIPTS       true or false, in place of --transcripts.
  CALLGATE_CONSOLE_PASSWORD  Turns on the staff console. At least 12 characters.
  CALLGATE_CONSOLE_URL       The console's public address, for links in notices to the team.
  CALLGATE_SMTP_URL          Sends notices by email, such as smtps://user:password@host.
  CALLGATE_MAIL_TO, _FROM    Their recipients and sender. Default: that user, if an address.
  CALLGATE_WEBHOOK_URL       Sends notices to Slack, Teams or Mattermost.
  CALLGATE_WEBHOOK_BODY      Its JSON. Default: {"text":"{notice}"}.
  CALLGATE_NOTIFY_LANGUAGE   en or fr.

Routes: /api/assistant (the endpoint), /callgate/widget.js, /console and /health.`;

export const serve = defineCommand({
  summary: "Run the endpoint, with the widget's files, your pages and the staff console.",
  usage: ["[MANIFEST]"],
  operands: [0, 1],
  flags: FLAGS,
  notes: NOTES,

  async run([manifest = usualManifest()], values) {
    // Imported here, so that the other commands start quickly.
    const { serveUntilSignal } = await import("./lifetime.js");
    await serveUntilSignal(manifest, values);
    return EXIT.ok;
  },
});
