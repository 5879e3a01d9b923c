// Writes js/core/manifest-keys.ts: a type for each definition of manifest.schema.json, with its
// descriptions as JSDoc. Lists and maps are read-only, so that a manifest may be written `as const`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.js";

/**
 * @typedef {object} Schema the keywords that decide a type
 * @property {string} [$ref]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {string | string[]} [type]
 * @property {Schema[]} [anyOf]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema | boolean} [additionalProperties]
 */

const manifest = JSON.parse(readFileSync(join(root, "manifest.schema.json"), "utf8"));
/** @type {Record<string, Schema>} */
const definitions = { manifest, ...manifest.definitions };

/** @param {Schema} schema */
const referredName = (schema) => schema.$ref?.split("/").at(-1) ?? "";

/** @param {string} name */
const typeName = (name) => name.replace(/^./, (initial) => initial.toUpperCase());

/**
 * Plain text, such as an origin, gets no type of its own.
 * @param {Schema | undefined} schema
 */
const isPlainText = (schema) => schema?.type === "string" && !schema.enum;

/**
 * @param {Schema} schema
 * @param {string} indent
 * @returns {string}
 */
function commentOn(schema, indent) {
  const { description, default: usual } = { ...definitions[referredName(schema)], ...schema };
  const suffix = usual === undefined ? "" : ` Default: \`${JSON.stringify(usual)}\`.`;
  return description ? `${indent}/** ${description.replaceAll("*/", "*\\/")}${suffix} */\n` : "";
}

/**
 * @param {Schema} schema
 * @returns {string}
 */
function objectType({ properties, required = [], additionalProperties: others }) {
  if (!properties) {
    return `Readonly<Record<string, ${typeof others === "object" ? typeOf(others) : "unknown"}>>`;
  }
  const members = Object.entries(properties).map(([key, member]) => {
    const mark = required.includes(key) ? "" : "?";
    return `${commentOn(member, "  ")}  ${key}${mark}: ${typeOf(member)};\n`;
  });
  return `{\n${members.join("")}}`;
}

/**
 * @param {Schema} schema
 * @returns {string}
 */
function typeOf(schema) {
  const name = referredName(schema);
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (name) {
    return isPlainText(definitions[name]) ? "string" : typeName(name);
  }
  if (values) {
    return values.map((value) => JSON.stringify(value)).join(" | ");
  }
  if (!schema.type) {
    return schema.anyOf?.map(typeOf).join(" | ") ?? "unknown";
  }
  /** @type {Record<string, string>} */
  const types = {
    integer: "number",
    array: `ReadonlyArray<${schema.items ? typeOf(schema.items) : "unknown"}>`,
    object: objectType(schema),
  };
  return [schema.type]
    .flat()
    .map((type) => types[type] ?? type)
    .join(" | ");
}

/** @returns {void} */
export function writeManifestTypes() {
  const declarations = Object.entries(definitions)
    .filter(([, schema]) => !isPlainText(schema))
    .map(([name, schema]) => {
      const isInterface = schema.type === "object" && schema.properties;
      const declaration = isInterface
        ? `interface ${typeName(name)} ${typeOf(schema)}`
        : `type ${typeName(name)} = ${typeOf(schema)};`;
      return `${commentOn(schema, "")}export ${declaration}\n`;
    });
  const heading =
    "// Written by the build from manifest.schema.json. Edit that file, not this one.\n";
  writeFileSync(join(root, "js/core/manifest-keys.ts"), [heading, ...declarations].join("\n"));
}
