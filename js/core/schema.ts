import type { BoundSchema } from "./bindings.js";
import { exact } from "./core.js";
import { SchemaError } from "./errors.js";
import { Handle, limitsOf } from "./handle.js";
import { parseJson, sourceText } from "./json.js";
import { coreFor, type LoadOptions } from "./load.js";
import type { JsonSchema, Limits } from "./manifest.js";
import { isOptional, refuseUnknownKeys } from "./options.js";
import type { Problem } from "./types.js";

export type Dialect = "2020-12" | "2019-09" | "draft-07" | "draft-06" | "draft-04";

export interface SchemaOptions extends LoadOptions {
  /** For a schema without `$schema`. Default: 2020-12, with unambiguous older spellings. */
  dialect?: Dialect | undefined;
  /** Whether the known formats are asserted. Default true. */
  formats?: boolean | undefined;
  /** Schemas by URI, for external references. Nothing is ever fetched. */
  resources?: Readonly<Record<string, JsonSchema>> | undefined;
  limits?: Partial<Pick<Limits, "argumentBytes" | "depth" | "work" | "problems">> | undefined;
}

const SETTING_TYPES = {
  dialect: "string",
  formats: "boolean",
  resources: "object",
  limits: "object",
};

export interface Validation {
  valid: boolean;
  problems: Problem[];
}

/** A loaded JSON Schema. Make one with `compileSchema`. */
export class Schema {
  readonly #handle: Handle<BoundSchema>;
  readonly #maxBytes: number;

  constructor(handle: Handle<BoundSchema>, limits: Limits) {
    this.#handle = handle;
    this.#maxBytes = limits.argumentBytes;
  }

  /** Checks JSON text. Text that is malformed or past a limit is invalid, with a problem. */
  validate(jsonText: string): Validation {
    if (typeof jsonText !== "string") {
      throw new TypeError(`Expected JSON text to validate, got ${typeof jsonText}.`);
    }
    const { core, owned } = this.#handle;
    const text = jsonText.slice(0, this.#maxBytes + 1);
    const reply = core.run(() => {
      const length = core.send(text);
      if (length < 0) {
        return owned.validate(exact(text));
      }
      const replied = owned.validateInWindow(length);
      return replied && core.receive(replied);
    });
    return { valid: !reply, problems: reply ? (parseJson(reply) as Problem[]) : [] };
  }

  /** Keywords and formats that are only annotations, with the nearest known name. */
  warnings(): Problem[] {
    return this.#handle.ask((schema) => schema.warnings());
  }

  /** Frees the schema's memory now rather than at some garbage collection. */
  dispose(): void {
    this.#handle.dispose();
  }
}

/** Loads a schema, or its JSON text. Rejects with a `SchemaError` or a `LoadError`. */
export async function compileSchema(
  source: JsonSchema | object | string,
  options: SchemaOptions = {},
): Promise<Schema> {
  const keys = [...Object.keys(SETTING_TYPES), "wasm"];
  refuseUnknownKeys("the options of compileSchema", options, keys);
  const { wasm, ...settings } = options;
  for (const [key, type] of Object.entries(SETTING_TYPES)) {
    if (!isOptional(settings[key as keyof typeof settings], type)) {
      throw new TypeError(`Expected the option "${key}" to be of type ${type}.`);
    }
  }
  const inputs = [exact(sourceText(source)), sourceText(settings)] as const;
  const handle = new Handle(await coreFor(wasm), "schema", ({ Schema }) => new Schema(...inputs));
  return new Schema(handle, limitsOf(handle, SchemaError));
}
