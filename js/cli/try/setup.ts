// A trial from the same flags and variables as `callgate serve`, and what to say when it fails.
import { existsSync } from "node:fs";
import { createGate } from "../../core/gate.js";
import { withCodeTools } from "../../server/config/code-tools.js";
import { readManifest } from "../../server/config/files/manifest.js";
import { ProviderError } from "../../server/plugins/relay/failure.js";
import type { Values } from "../command.js";
import type { SITE_FLAGS } from "../flags.js";
import {
  documentsOf,
  importHandlers,
  importOptions,
  loadEnvironment,
  missingSettings,
  modelOf,
  withPrompt,
  withVariables,
} from "../serve/settings.js";
import { Trial } from "./trial.js";

const REFUSED =
  "The server refused the request. Check that `model.format` is its format, and `model.body`.";

/** Gives `use` a trial. A provider's failure is thrown with what to change. */
export async function withTrial<Result>(
  file: string,
  values: Values<typeof SITE_FLAGS>,
  use: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  if (values.env !== undefined) {
    await loadEnvironment(values.env);
  }
  const manifest = await readManifest(file);
  const configured = await importOptions(values.config);
  const model = await withPrompt(modelOf(configured.model, values.env), file, values.prompt);
  if (!model) {
    const unread = !values.env && existsSync(".env") ? " To read .env, add --env .env." : "";
    throw new Error(`There is no model to ask. ${missingSettings({}, values.env)}${unread}`);
  }
  const handlers = { ...configured.handlers, ...(await importHandlers(values.handlers)) };
  const gate = await createGate(withCodeTools(manifest, configured.tools ?? []));
  const documents = documentsOf(configured, file, values.documents);
  const trial = new Trial(gate, model, { ...configured, manifest, handlers, documents });
  try {
    return await use(trial);
  } catch (error) {
    throw error instanceof ProviderError
      ? new Error(explain(error, configured.model !== undefined), { cause: error })
      : error;
  } finally {
    await trial.close();
  }
}

function explain({ message, advice, details }: ProviderError, isConfigured: boolean): string {
  const said = message.replace(/\s+/g, " ").trim();
  // A trial's conversation is sound, so what is refused in its request comes from the set-up.
  const isRefused = (details.status === 400 || details.status === 422) && !details.code;
  const change = advice ?? (isRefused ? REFUSED : undefined);
  return change ? `${said}\n${withVariables(change, !isConfigured)}` : said;
}
