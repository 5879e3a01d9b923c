// callgate init
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parse, stringify } from "yaml";
import { type ConvertedTool, egressOf, secretsOf } from "../../convert/conversion.js";
import { ManifestError } from "../../core/errors.js";
import { stringifyJson } from "../../core/json.js";
import { readManifest } from "../../server/config/files/manifest.js";
import { isJsonFile } from "../../server/config/files/source.js";
import { defineCommand, EXIT } from "../command.js";
import { PROMPT_FILE } from "../flags.js";
import { print, printJson } from "../output.js";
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

function manifestText(file: string, tools: ConvertedTool[] | undefined): string {
  const manifest = tools ? { version: 1, egress: egressOf(tools), tools } : parse(STARTER_MANIFEST);
  if (isJsonFile(file)) {
    return indentedJson({ $schema: SCHEMA_PATH, ...manifest });
  }
  const yaml = tools ? stringify(manifest, { aliasDuplicateObjects: false }) : STARTER_MANIFEST;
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
  flags: FROM_FLAGS,
  notes:
    "The manifest is callgate.yaml unless you name a .yaml or .json file. No file is overwritten.\n" +
    "Exit code 1: the converted manifest was written, but does not load.",

  async run([target = "."], values) {
    const manifest = /\.(json|ya?ml)$/i.test(target) ? target : join(target, "callgate.yaml");
    const beside = (name: string) => join(dirname(manifest), name);
    const { tools, notes = [] } = (await convertFrom(values)) ?? {};
    if (!(await writeNew(manifest, manifestText(manifest, tools)))) {
      throw new Error(`${manifest} already exists.`);
    }
    const failure = await loadFailure(manifest);

    const secrets = secretsOf(tools ?? []);
    const inCode = tools?.filter(({ run }) => !run).map(({ name }) => name) ?? [];
    const companions: [string, string][] = [
      [beside("public/index.html"), STARTER_PAGE],
      [beside(PROMPT_FILE), STARTER_PROMPT],
      [beside(".env"), STARTER_ENVIRONMENT + secrets.map((name) => `\n${name}=\n`).join("")],
      [beside(".gitignore"), STARTER_IGNORED],
    ];
    if (!tools) {
      companions.push(
        [beside("callgate.test.yaml"), STARTER_CASES],
        [beside("documents/.gitkeep"), ""],
      );
    } else if (inCode.length > 0) {
      companions.push([beside("handlers.mjs"), handlersFor(inCode)]);
    }
    const written = [manifest];
    const kept: string[] = [];
    for (const [file, text] of companions) {
      ((await writeNew(file, text)) ? written : kept).push(file);
    }

    const settings = ["CALLGATE_MODEL_NAME", "CALLGATE_MODEL_KEY", ...secrets];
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
        ]),
      );
    }
    return failure ? EXIT.found : EXIT.ok;
  },
});
