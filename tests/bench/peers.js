// Each library behind one interface: load(schemas) gives check(index, text), which answers whether
// the text is valid. All start from JSON text, assert formats and collect every problem.

export const manifestOf = (schemas) => ({
  version: 1,
  tools: schemas.map((inputSchema, index) => ({
    name: `tool_${index}`,
    description: "A sample.",
    effect: "read",
    inputSchema,
  })),
});

/** Calling one imports the library, so that importing is not part of what is timed. */
export const PEERS = {
  async callgate() {
    const { createGate } = await import("callgate");
    return async (schemas) => {
      const manifest = manifestOf(schemas);
      const gate = await createGate(manifest);
      const names = manifest.tools.map(({ name }) => name);
      return (index, text) =>
        gate.check({ name: names[index], arguments: text }).problems.length === 0;
    };
  },

  async Ajv() {
    const { default: Ajv } = await import("ajv/dist/2020.js");
    const { default: addFormats } = await import("ajv-formats");
    return (schemas) => {
      const ajv = addFormats(new Ajv({ strict: false, allErrors: true, logger: false }));
      const validators = schemas.map((schema) => ajv.compile(schema));
      return (index, text) => validators[index](JSON.parse(text));
    };
  },

  async cfworker() {
    const { Validator } = await import("@cfworker/json-schema");
    return (schemas) => {
      const validators = schemas.map((schema) => new Validator(schema, "2020-12", false));
      return (index, text) => validators[index].validate(JSON.parse(text)).valid;
    };
  },

  async zod() {
    const { z } = await import("zod");
    const convert = (schema) => {
      try {
        return z.fromJSONSchema(schema);
      } catch {
        // Its calls then get no answer, and are left out of zod's time.
        return undefined;
      }
    };
    return (schemas) => {
      const types = schemas.map(convert);
      return (index, text) => types[index]?.safeParse(JSON.parse(text)).success;
    };
  },
};
