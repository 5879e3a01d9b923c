// Sets a trial up from the flags and variables of `callgate serve`, and explains a provider's failure.
import { existsSync } from "node:fs";
import { ProviderError } from "../../server/plugins/relay/failure.js";
import type { Values } from "../command.js";
import { readFixtures } from "../files.js";
import type { RECORD_FLAGS, SITE_FLAGS } from "../flags.js";
import { Reads } from "../reads.js";
import { missingSettings, modelOf, withPrompt, withVariables } from "../serve/settings.js";
import type { Site } from "../site.js";
import { Trial } from "./trial.js";

const REFUSED =
  "The server refused the request. Check that `model.format` is its format, and `model.body`.";

/** Gives `use` a trial. A provider's failure is thrown with what to change. */
export async function withTrial<Result>(
  site: Site,
  values: Values<typeof SITE_FLAGS & typeof RECORD_FLAGS>,
  use: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const { gate, source, options: configured } = site;
  const model = await withPrompt(modelOf(configured.model, values.env), source.file, values.prompt);
  if (!model) {
    const unread = !values.env && existsSync(".env") ? " To read .env, add --env .env." : "";
    throw new Error(`There is no model to ask. ${missingSettings({}, values.env)}${unread}`);
  }
  const reads = new Reads(site, await readFixtures(gate, values.records), "all");
  try {
    return await use(new Trial(reads, model));
  } catch (error) {
    throw error instanceof ProviderError
      ? new Error(explain(error, configured.model !== undefined), { cause: error })
      : error;
  } finally {
    await reads.close();
  }
}

function explain({ message, advice, details }: ProviderError, isConfigured: boolean): string {
  const said = message.replace(/\s+/g, " ").trim();
  // A trial's conversation is sound, so what is refused in its request comes from the set-up.
  const isRefused = (details.status === 400 || details.status === 422) && !details.code;
  const change = advice ?? (isRefused ? REFUSED : undefined);
  return change ? `${said}\n${withVariables(change, !isConfigured)}` : said;
}
