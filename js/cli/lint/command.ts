// callgate lint
import { ManifestError } from "../../core/errors.js";
import type { Gate } from "../../core/gate.js";
import { parseJson } from "../../core/json.js";
import type { Manifest } from "../../core/manifest.js";
import type { Problem } from "../../core/types.js";
import { FORMATS } from "../../core/wire.js";
import type { Format } from "../../core/wire-types.js";
import {
  describePlace,
  gateOf,
  type PlacedProblem,
  Source,
} from "../../server/config/files/source.js";
import { defineCommand, EXIT } from "../command.js";
import { oneOf, usualManifest, wholeNumber } from "../flags.js";
import { counted, print, printJson } from "../output.js";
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

function warningsOf(gate: Gate, written: Manifest, providers: Providers): Problem[] {
  const weaknesses = written.tools.flatMap((tool, index) => {
    const resolved = gate.manifest.tools[index];
    return resolved
      ? [...toolWeaknesses(resolved, tool, gate.outline(resolved.name), `/tools/${index}`)]
      : [];
  });
  // A built-in's own schema is not the owner's to change.
  const isOwners = ({ path }: Problem) =>
    path === "/tools" || written.tools[Number(path.split("/")[2])]?.inputSchema;
  return [
    ...gate.warnings(),
    ...misplacedOrigins(written),
    ...weaknesses,
    ...providerWarnings(gate, providers).filter(isOwners),
  ];
}

async function findingsOf(file: string, providers: Providers): Promise<Finding[]> {
  const source = await Source.read(file);
  try {
    const gate = await gateOf(source);
    const warnings = warningsOf(gate, parseJson(source.json) as Manifest, providers);
    gate.dispose();
    return source.place(warnings).map((warning) => ({ severity: "warning", ...warning }));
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

function describeFinding(finding: Finding): string {
  return `${describePlace(finding)}: ${finding.severity}: ${finding.message} [${finding.code}]`;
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
  },
  notes: "Exit code 1: a manifest does not load, or there are too many warnings.",

  async run(files, values) {
    const formats = values.format?.map((format) => oneOf("--format", format, FORMATS)) ?? FORMATS;
    const most = values["max-warnings"];
    const tolerated = most === undefined ? Infinity : wholeNumber("--max-warnings", most);
    const all: Finding[][] = [];
    for (const file of files.length > 0 ? files : [usualManifest()]) {
      all.push(await findingsOf(file, { formats, strict: values.strict }));
    }

    const problems = all
      .flat()
      .filter(({ severity, code }) => severity === "error" || !values.ignore?.includes(code));
    const errors = problems.filter(({ severity }) => severity === "error").length;
    const warnings = problems.length - errors;
    if (values.json) {
      printJson({ errors, warnings, problems });
    } else {
      for (const problem of problems) {
        print(describeFinding(problem));
      }
      print(`${counted(errors, "error")}, ${counted(warnings, "warning")}.`);
    }
    return errors > 0 || warnings > tolerated ? EXIT.found : EXIT.ok;
  },
});
