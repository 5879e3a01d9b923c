// callgate init --from: reads another system's tools, and picks the converter.
import { type Conversion, type ConvertedTool, egressOf } from "../../convert/conversion.js";
import { convertOpenApi, isOpenApi } from "../../convert/openapi/convert.js";
import { convertPhpList, isPhpList } from "../../convert/php.js";
import { convertToolList } from "../../convert/tool-list.js";
import { ManifestError } from "../../core/errors.js";
import { createGate } from "../../core/gate.js";
import { stringifyJson } from "../../core/json.js";
import { Source } from "../../server/config/files/source.js";
import { decodeText } from "../../server/config/files/text.js";
import { UsageError, type Values } from "../command.js";
import { dataOf, MAX_FILE_BYTES } from "../files.js";
import { refuseFlags } from "../flags.js";

export const FROM_FLAGS = {
  from: {
    value: "FILE|URL",
    help: "Take the tools from OpenAPI, or from a list: PHP's, MCP's, OpenAI's or Anthropic's.",
  },
  server: { value: "URL", help: "Where the API, or the PHP route, answers." },
  only: { value: "TOOL", multiple: true, help: "OpenAPI: take this operation or tag, not all." },
  public: {
    value: "TOOL",
    multiple: true,
    help: "OpenAPI: let anyone call it, not only staff.",
  },
} as const;

const WHAT =
  "an OpenAPI document, the PHP adapter's list, an MCP tools/list result, " +
  "or an OpenAI or Anthropic tools array,";

const FETCH_MS = 30_000;

function addressOf(text: string | undefined): URL | undefined {
  return text && /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

async function download(address: URL): Promise<Source> {
  const chunks: Uint8Array[] = [];
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(FETCH_MS) });
    if (!response.ok) {
      throw new Error(`it answered ${response.status}`);
    }
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) {
        throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
      }
      chunks.push(chunk);
    }
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new Error(`Cannot read ${address}: ${message}.`, { cause: error });
  }
  return new Source(address.href, decodeText(Buffer.concat(chunks), address));
}

async function refusal(tool: ConvertedTool): Promise<string | undefined> {
  try {
    (await createGate({ egress: egressOf([tool]), tools: [tool] })).dispose();
    return undefined;
  } catch (error) {
    if (error instanceof ManifestError) {
      return error.problems[0]?.message;
    }
    throw error;
  }
}

/** A manifest has a limit of size, and its tools work without their `outputSchema`. */
function withinSizeLimit({ tools, notes }: Conversion): Conversion {
  if (Buffer.byteLength(stringifyJson(tools)) < MAX_FILE_BYTES) {
    return { tools, notes };
  }
  return {
    tools: tools.map((tool) => ({ ...tool, outputSchema: undefined })),
    notes: [...notes, "There is no room for each outputSchema. Take fewer operations with --only."],
  };
}

/** Undefined without `--from`. */
export async function convertFrom(
  values: Values<typeof FROM_FLAGS>,
): Promise<Conversion | undefined> {
  const { from: place, only, public: open } = values;
  if (place === undefined) {
    refuseFlags(values, ["server", "only", "public"], "--from");
    return undefined;
  }
  const server = addressOf(values.server);
  if (values.server !== undefined && (!server || server.username || server.hash)) {
    throw new UsageError("Expected --server to be an address such as https://api.example.com.");
  }

  const address = addressOf(place);
  const source = await (address ? download(address) : Source.read(place));
  const value = await dataOf(source, WHAT, { type: ["object", "array"] });
  if (isOpenApi(value)) {
    return withinSizeLimit(
      await convertOpenApi(value, { place, server, address, only, open, refusal }),
    );
  }
  refuseFlags(values, ["only", "public"], "an OpenAPI document");
  if (isPhpList(value)) {
    if (!server) {
      throw new UsageError("Give the address of the PHP route with --server.");
    }
    return convertPhpList(value, server, place);
  }
  refuseFlags(values, ["server"], "an OpenAPI document or the PHP adapter's list");
  const conversion = convertToolList(value, place);
  if (!conversion) {
    throw new Error(`Expected ${WHAT} in ${place}.`);
  }
  return conversion;
}
