// callgate lint
import { ManifestError } from "../../core/errors.js";
import type { Gate } from "../../core/gate.js";
import type { Tool } from "../../core/manifest.js";
import type { Problem } from "../../core/types.js";
import { FORMATS } from "../../core/wire.js";
import type { Format } from "../../core/wire-types.js";
import { describePlace, type PlacedProblem } from "../../server/config/files/source.js";
import { leaksOf } from "../../server/config/leaks.js";
import { defineCommand, EXIT, type Values } from "../command.js";
import { CODE_FLAGS, oneOf, usualManifest, wholeNumber } from "../flags.js";
import { counted, print, printJson } from "../output.js";
import { readSite, type Site } from "../site.js";
import { misplacedOrigins } from "./egress.js";
import { toolWeaknesses } from "./tools.js";

type Finding = PlacedProblem & { severity: "error" | "warning" };

interface Providers {
  formats: readonly Format[];
  strict: boolean | undefined;
}

/** One warning for each place and cause, which names every format that it is true of. */
function providerWarnings(gate: Gate, { formats, strict }: Providers): Problem[] {
  const audiences = new Set(gate.manifest.tools.flatMap((tool) => tool.audiences ?? "public"));
  const causes = new Map<string, { warning: Problem; formats: Set<Format> }>();
  for (const format of formats) {
    for (const audience of audiences) {
      for (const { code, path, message } of gate.declarationWarnings(format, {
        audience,
        strict,
      })) {
        const warning = { code, path, message: message.slice(format.length) };
        const key = path + warning.message;
        const cause = causes.get(key) ?? { warning, formats: new Set() };
        causes.set(key, cause);
        cause.formats.add(format);
      }
    }
  }
  return Array.from(causes.values(), ({ warning, formats: affected }) => ({
    ...warning,
    message: `The provider (${[...affected].join(", ")})${warning.message}`,
  }));
}

function warningsOf({ gate, options }: Site, providers: Providers): Problem[] {
  const written = [...options.manifest.tools, ...options.tools] as Tool[];
  const weaknesses = gate.manifest.tools.flatMap((tool, index) => [
    ...toolWeaknesses(gate, tool, written[index] as Tool, `/tools/${index}`),
  ]);
  // A built-in's own schema is not the owner's to change.
  const isOwners = ({ path }: Problem) =>
    path === "/tools" || written[Number(path.split("/")[2])]?.inputSchema;
  return [
    ...gate.warnings(),
    ...misplacedOrigins(options.manifest),
    ...weaknesses,
    ...leaksOf(gate),
    ...providerWarnings(gate, providers).filter(isOwners),
  ];
}

async function findingsOf(
  file: string,
  values: Values<typeof CODE_FLAGS>,
  providers: Providers,
): Promise<Finding[]> {
  try {
    const site = await readSite(file, values);
    const warnings = site.source.place(warningsOf(site, providers));
    site.gate.dispose();
    return warnings.map((warning) => ({ severity: "warning", ...warning }));
  } catch (error) {
    if (!(error instanceof ManifestError)) {
      throw error;
    }
    return (error.problems as PlacedProblem[]).map((problem) => ({
      severity: "error",
      ...problem,
    }));
  }
}

export const lint = defineCommand({
  summary: "Report what stops a manifest from loading, and warn of weak declarations.",
  usage: ["[MANIFEST...]"],
  operands: [0, Number.POSITIVE_INFINITY],
  flags: {
    format: {
      value: "NAME",
      multiple: true,
      help: `The provider to warn about: ${FORMATS.join(", ")}. Default: all.`,
    },
    strict: { help: "Warn as if the tools were declared in the provider's strict mode." },
    ignore: { value: "CODE", multiple: true, help: "Leave out the warnings with this code." },
    "max-warnings": { value: "COUNT", help: "Fail if there are more warnings than this." },
    config: { value: "FILE", help: "A module that exports tools declared in code." },
    env: CODE_FLAGS.env,
  },
  notes:
    'MANIFEST may be a module that exports "manifest", "tools" or both, as for check, test and try.\n' +
    "Exit code 1: a manifest does not load, or there are too many warnings.",

  async run(files, values) {
    const formats = values.format?.map((format) => oneOf("--format", format, FORMATS)) ?? FORMATS;
    const most = values["max-warnings"];
    const tolerated = most === undefined ? Infinity : wholeNumber("--max-warnings", most);
    const all: Finding[][] = [];
    for (const file of files.length > 0 ? files : [usualManifest()]) {
      all.push(await findingsOf(file, values, { formats, strict: values.strict }));
    }

    const problems = all
      .flat()
      .filter(({ severity, code }) => severity === "error" || !values.ignore?.includes(code));
    const errors = problems.filter(({ severity }) => severity === "error").length;
    const warnings = problems.length - errors;
    if (values.json) {
      printJson({ errors, warnings, problems });
    } else {
      for (const { severity, message, code, ...place } of problems) {
        print(`${describePlace(place)}: ${severity}: ${message} [${code}]`);
      }
      print(`${counted(errors, "error")}, ${counted(warnings, "warning")}.`);
    }
    return errors > 0 || warnings > tolerated ? EXIT.found : EXIT.ok;
  },
});
