// Swagger 2 in the shape of OpenAPI 3.0, as far as tools need it. References keep their targets, such
// as "#/definitions/Order", since the document keeps those members.
import { type JsonObject, listOf, objectOf } from "../conversion.js";
import { Document } from "./document.js";

/** The `style` and `explode` of each `collectionFormat` that has them. */
const ENCODINGS: Record<string, JsonObject> = {
  csv: { explode: false },
  ssv: { style: "spaceDelimited", explode: false },
  pipes: { style: "pipeDelimited", explode: false },
  tsv: { style: "tabDelimited", explode: false },
  multi: { explode: true },
};

function mapValues(given: unknown, change: (value: JsonObject) => unknown): JsonObject {
  return Object.fromEntries(
    Object.entries(objectOf(given)).map(([key, value]) => [key, change(objectOf(value))]),
  );
}

/** Swagger 2 writes a parameter's schema among its other keys. */
function parameterOf(given: JsonObject): JsonObject {
  const { name, in: place, required, collectionFormat, allowEmptyValue: _, ...schema } = given;
  const encoding = schema.type === "array" && ENCODINGS[String(collectionFormat ?? "csv")];
  return { name, in: place, required, description: schema.description, schema, ...encoding };
}

function contentOf(types: unknown, media: JsonObject, usual = "application/json"): JsonObject {
  const listed = listOf(types).length > 0 ? listOf(types) : [usual];
  return Object.fromEntries(listed.map((type) => [type, media]));
}

function bodyOf(parameters: JsonObject[], consumes: unknown): JsonObject | undefined {
  const body = parameters.find((parameter) => parameter.in === "body");
  const fields = parameters.filter((parameter) => parameter.in === "formData").map(parameterOf);
  if (fields.length === 0) {
    return body && { ...body, content: contentOf(consumes, { schema: body.schema }) };
  }
  const encoding = Object.fromEntries(fields.map((field) => [field.name, field]));
  const schema = {
    type: "object",
    properties: mapValues(encoding, (field) => field.schema),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
  const forms = listOf(consumes).filter((type) => /form/i.test(String(type)));
  const hasFile = parameters.some(({ type }) => type === "file");
  const usual = hasFile ? "multipart/form-data" : "application/x-www-form-urlencoded";
  return { content: contentOf(hasFile ? [] : forms, { schema, encoding }, usual) };
}

/** One operation, with the `shared` parameters of its path. */
export function upgradeOperation(
  root: JsonObject,
  operation: JsonObject,
  shared: unknown,
): JsonObject {
  const document = new Document(root);
  const { consumes = root.consumes, produces = root.produces } = operation;
  const parameters = [...listOf(shared), ...listOf(operation.parameters)].map((parameter) =>
    document.follow(parameter),
  );
  return {
    ...operation,
    parameters: parameters
      .filter((parameter) => parameter.in !== "body" && parameter.in !== "formData")
      .map(parameterOf),
    requestBody: bodyOf(parameters, consumes),
    responses: mapValues(operation.responses, (response) => {
      const { schema } = document.follow(response);
      return { content: schema && contentOf(produces, { schema }) };
    }),
  };
}

/** All but the operations. `address` is where the document was fetched. */
export function upgradeRoot(root: JsonObject, address: URL | undefined): JsonObject {
  // Secrets go with each request, so HTTPS is taken wherever the document allows it.
  const schemes = listOf(root.schemes ?? [address?.protocol.slice(0, -1) ?? "https"]);
  const origin = root.host
    ? `${schemes.includes("https") ? "https" : schemes[0]}://${root.host}`
    : "";
  const securitySchemes = mapValues(root.securityDefinitions, (scheme) =>
    scheme.type === "basic" ? { type: "http", scheme: "basic" } : scheme,
  );
  return {
    ...root,
    openapi: "3.0",
    servers: [{ url: `${origin}${root.basePath ?? "/"}` }],
    components: { securitySchemes },
  };
}
