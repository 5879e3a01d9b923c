// callgate init
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parse, stringify } from "yaml";
import { egressOf, secretsOf } from "../../convert/conversion.js";
import { ManifestError } from "../../core/errors.js";
import { stringifyJson } from "../../core/json.js";
import { readManifest } from "../../server/config/files/manifest.js";
import { isJsonFile } from "../../server/config/files/source.js";
import { defineCommand, EXIT, UsageError } from "../command.js";
import { PROMPT_FILE } from "../flags.js";
import { print, printJson } from "../output.js";
import { EXAMPLE_FLAG, readExample } from "./example.js";
import { convertFrom, FROM_FLAGS } from "./from.js";
import {
  handlersFor,
  SCHEMA_PATH,
  STARTER_CASES,
  STARTER_ENVIRONMENT,
  STARTER_IGNORED,
  STARTER_MANIFEST,
  STARTER_PAGE,
  STARTER_PROMPT,
} from "./starter.js";

const JSON_TOKEN = /"(?:\\.|[^"\\])*"|\[\]|\{\}|[[\]{},:]/g;

/** `JSON.stringify` would indent too, but cannot write a big integer. */
function indentedJson(value: unknown): string {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  const text = stringifyJson(value).replace(JSON_TOKEN, (token) => {
    if (token === "]" || token === "}") {
      depth--;
      return newLine() + token;
    }
    depth += token === "[" || token === "{" ? 1 : 0;
    return /^[[{,]$/.test(token) ? token + newLine() : token.replace(/^:/, ": ");
  });
  return `${text}\n`;
}

/** `given` is a manifest, or its YAML. */
function manifestText(file: string, given: object | string): string {
  if (isJsonFile(file)) {
    const manifest =
      typeof given === "string" ? parse(given, { merge: true, maxAliasCount: -1 }) : given;
    return indentedJson({ $schema: SCHEMA_PATH, ...manifest });
  }
  const yaml =
    typeof given === "string" ? given : stringify(given, { aliasDuplicateObjects: false });
  return `# yaml-language-server: $schema=${SCHEMA_PATH}\n${yaml}`;
}

/** Answers false, and changes nothing, if the file exists. */
async function writeNew(file: string, text: string): Promise<boolean> {
  if (existsSync(file)) {
    return false;
  }
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text, { flag: "wx", mode: file.endsWith(".env") ? 0o600 : 0o666 });
  return true;
}

async function loadFailure(file: string): Promise<ManifestError | undefined> {
  try {
    await readManifest(file);
    return undefined;
  } catch (error) {
    if (error instanceof ManifestError) {
      return error;
    }
    throw error;
  }
}

export const init = defineCommand({
  summary: "Write a starter manifest and a page with the widget.",
  usage: ["[FOLDER | MANIFEST]"],
  operands: [0, 1],
  flags: { ...EXAMPLE_FLAG, ...FROM_FLAGS },
  notes:
    "The manifest is callgate.yaml unless you name a .yaml or .json file. No file is overwritten.\n" +
    "Exit code 1: the converted manifest was written, but does not load.",

  async run([target = "."], values) {
    const manifest = /\.(json|ya?ml)$/i.test(target) ? target : join(target, "callgate.yaml");
    const beside = (name: string) => join(dirname(manifest), name);
    if (values.example !== undefined && values.from !== undefined) {
      throw new UsageError("Give --example or --from, not both.");
    }
    const example = values.example === undefined ? undefined : await readExample(values.example);
    const { tools = example?.tools, notes = [] } = (await convertFrom(values)) ?? {};
    const converted = tools && { version: 1, egress: egressOf(example ? [] : tools), tools };
    const text = manifestText(manifest, example?.manifest ?? converted ?? STARTER_MANIFEST);
    if (!(await writeNew(manifest, text))) {
      throw new Error(`${manifest} already exists.`);
    }
    const failure = await loadFailure(manifest);

    const secrets = [...(example?.variables ?? []), ...secretsOf(tools ?? [])];
    const inCode = tools?.filter(({ run, name }) => name && !run).map(({ name }) => name) ?? [];
    const companions: [string, string][] = [
      [beside("public/index.html"), STARTER_PAGE],
      [beside(PROMPT_FILE), STARTER_PROMPT],
      [beside(".env"), STARTER_ENVIRONMENT + secrets.map((name) => `\n${name}=\n`).join("")],
      [beside(".gitignore"), STARTER_IGNORED],
    ];
    const cases = tools ? example?.cases : STARTER_CASES;
    if (cases) {
      companions.push([beside("callgate.test.yaml"), cases]);
    }
    if (!tools) {
      companions.push([beside("documents/.gitkeep"), ""]);
    } else if (inCode.length > 0) {
      companions.push([beside("handlers.mjs"), handlersFor(inCode)]);
    }
    const written = [manifest];
    const kept: string[] = [];
    for (const [file, text] of companions) {
      ((await writeNew(file, text)) ? written : kept).push(file);
    }

    const settings = ["CALLGATE_MODEL_NAME", "CALLGATE_MODEL_KEY", ...secrets];
    if (example?.sendsMail) {
      settings.push("CALLGATE_SMTP_URL", "CALLGATE_MAIL_FROM");
    }
    const handlers = inCode.length > 0 ? ` --handlers ${beside("handlers.mjs")}` : "";
    if (values.json) {
      printJson({ written, kept, notes, problems: failure?.problems ?? [] });
    } else {
      print(
        ...written.map((file) => `Wrote ${file}`),
        ...kept.map((file) => `Kept your ${file}`),
        ...notes,
        "",
        ...(failure?.message.split("\n") ?? [
          `Set ${new Intl.ListFormat("en").format(settings)} in ${beside(".env")}, then:`,
          `  npx callgate serve ${manifest} --env ${beside(".env")}${handlers}`,
          "",
          `Give each tool a case in ${beside("callgate.test.yaml")}, and look for holes in your rules:`,
          `  npx callgate probe ${manifest} ${beside("callgate.test.yaml")}`,
        ]),
      );
    }
    return failure ? EXIT.found : EXIT.ok;
  },
});
