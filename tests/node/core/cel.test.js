// CEL's conformance data, through gate.check. A case is left out only for a feature that
// docs/reference/rules.md says rules lack, and each deliberate difference is held to its own answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tests as conformance } from "@bufbuild/cel-spec/testdata/conformance.js";
import { createGate, ManifestError } from "callgate";

const FILES_OUTSIDE = {
  "protocol buffers": ["dynamic", "enums", "proto2", "proto2_ext", "proto3", "wrappers"],
  extensions: ["bindings_ext", "block_ext", "encoders_ext", "math_ext"],
  "a type checker": ["type_deductions"],
  "qualified variable names": ["namespace"],
};

/** Each is matched against the expression, with the content of its strings removed. */
const FEATURES_OUTSIDE = {
  "protocol buffers": /google\.protobuf|TestAllTypes/,
  "unsigned integers": /\b(0x[\da-f]+|\d+)u\b|\buint\(/i,
  bytes: /\b(b|br|rb)''|\bbytes\(/i,
  "types as values": /\btype\(|^(bool|int|uint|double|null_type|string|bytes|list|map|type)$/,
  "other functions of the strings extension": /\.(charAt|lastIndexOf|quote|format)\(/,
  "other macros of two variables": /\.(existsOne|transformMap)\(/,
  "optionals as values": /\boptional\.|\.(hasValue|value|or|optMap|optFlatMap)\(|[[{,] ?\?\w*[[.{]/,
  "a count in split or replace": /\.split\('', [^)]|\.replace\('', '', [^)]/,
  "qualified variable names": /^a\.b\./,
};

const NAMED_ZONE = /\.get\w+\('[A-Z]\w+\//;

/** The sections and cases that CEL answers otherwise, with the answer here as JSON text. */
const ERROR = Symbol("an error");
const DIFFERENCES = {
  // An unknown variable or function is refused at load, even where its value is not needed.
  "variables/unbound_is_runtime_error": ERROR,
  "functions/unbound_is_runtime_error": ERROR,
  receiver_function_names: ERROR,

  // So is an operand of the wrong type, as with CEL's own checker.
  "AND/short_circuit_type_left": ERROR,
  "AND/short_circuit_type_right": ERROR,
  "OR/short_circuit_type_left": ERROR,
  "OR/short_circuit_type_right": ERROR,
  "eq_literal/not_eq_list_length": ERROR,

  // Decimal text counts as its number.
  "type_errors/indexof_binary_both_invalid_arguments": "true",

  // Division by zero is an error, so there is no NaN or infinity.
  "eq_literal/not_eq_double_nan": ERROR,
  "eq_literal/not_eq_int_double_nan": ERROR,
  "ne_literal/not_ne_double_nan": ERROR,
  "ne_literal/not_ne_int_double_nan": ERROR,
  "ne_literal/ne_double_nan": ERROR,
  "fp_math/divide_zero": ERROR,

  // No number is rounded to a binary double.
  "lt_literal/not_lt_dyn_int_big_lossy_double": "true",
  "lt_literal/not_lt_dyn_small_double_int": "true",
  "gt_literal/not_gt_dyn_int_small_lossy_double": "true",
  "gt_literal/not_gt_dyn_big_double_int": "true",
  "lte_literal/lte_dyn_int_small_lossy_double": "false",
  "lte_literal/lte_dyn_big_double_int": "false",
  "gte_literal/gte_dyn_int_big_lossy_double": "false",
  "gte_literal/gte_dyn_small_double_int": "false",
  "double/int_range": "9223372036854775807",
  "int/double_big_precision": "36028797018963969",
  "int/double_int_max_range": "9223372036854775807",
  "int/double_int_min_range": "-9223372036854775808",
  "fp_math/fp_overflow_positive": "1.7976932e308",
  "fp_math/fp_overflow_negative": "-1.7976932e308",
  "fp_math/fp_underflow": ERROR,

  // Any number has a remainder, since 6 and 6.0 are one number in JSON.
  "fp_math/mod_not_support": "3.5",
};

const STRING = /[rR]('''.*?'''|""".*?"""|'.*?'|".*?")|('''|"""|'|")(\\.|.)*?\2/gs;

function isOutside({ expr, bindings }) {
  const code = expr.replace(STRING, "''");
  return (
    Object.values(FEATURES_OUTSIDE).some((feature) => feature.test(code)) ||
    NAMED_ZONE.test(expr) ||
    JSON.stringify(bindings ?? {}).includes("objectValue")
  );
}

/** A value of the conformance data as JSON text, so that it does not pass through the parser. */
function jsonOf(value) {
  const [[kind, content]] = Object.entries(value);
  if (kind === "listValue") {
    return `[${(content.values ?? []).map(jsonOf)}]`;
  }
  if (kind === "mapValue") {
    const member = (entry) => `${jsonOf(entry.key)}:${jsonOf(entry.value)}`;
    return `{${(content.entries ?? []).map(member)}}`;
  }
  return kind === "int64Value" ? content : JSON.stringify(content);
}

/** Whether `require` holds, or "refused" if it does not load. */
async function decide(require, args) {
  const rules = [{ require, message: "No." }];
  const tool = { name: "probe", description: "Probe.", inputSchema: { type: "object" }, rules };
  let gate;
  try {
    gate = await createGate({ tools: [tool] });
  } catch (error) {
    assert.ok(error instanceof ManifestError, error);
    assert.equal(error.problems[0].code, "rule");
    return "refused";
  }
  const { problems } = gate.check({ name: "probe", arguments: args });
  gate.dispose();
  assert.ok(problems.every((problem) => /^rule(_error)?$/.test(problem.code)));
  return problems.length === 0;
}

/** `expected` is JSON text, or ERROR. */
async function agrees({ expr, bindings = {} }, expected) {
  // The only variables of a rule are its inputs and those of macros, so a macro binds each.
  const names = Object.keys(bindings).filter((name) => !["true", "false", "null"].includes(name));
  const bound = (condition) =>
    names.reduce((inner, name) => `[args.${name}].all(${name}, ${inner})`, condition);
  const members = names.map((name) => `"${name}":${jsonOf(bindings[name].value)}`);

  if (expected === ERROR) {
    return (await decide(bound(`size([${expr}\n]) == 1`), `{${members}}`)) !== true;
  }
  const args = `{${[...members, `"expected":${expected}`]}}`;
  return (
    (await decide(bound(`(${expr}\n) == args.expected`), args)) === true &&
    (await decide(bound(`(${expr}\n) != args.expected`), args)) === false
  );
}

function expectationOf({ evalError, value = { boolValue: true } }) {
  return evalError ? ERROR : jsonOf(value);
}

const outside = Object.values(FILES_OUTSIDE).flat();
const files = conformance.suites.filter((file) => file.suites && !outside.includes(file.name));

for (const file of files) {
  test(`CEL's conformance cases pass: ${file.name}`, async (context) => {
    const failures = [];
    let count = 0;
    for (const section of file.suites) {
      for (const { original } of section.tests.filter((one) => !isOutside(one.original))) {
        const name = `${section.name}/${original.name}`;
        const expected = DIFFERENCES[name] ?? DIFFERENCES[section.name] ?? expectationOf(original);
        count += 1;
        if (!(await agrees(original, expected))) {
          failures.push(`${name}: ${original.expr}`);
        }
      }
    }
    context.diagnostic(`${count} cases`);
    assert.deepEqual(failures, []);
    assert.ok(count > 0);
  });
}
