// Runs `builtin: documents`: a search of the owner's folder, with no model.
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { refuseUnknownKeys } from "../../../core/options.js";
import { expectOption, isObject } from "../../config/check.js";
import type { EndpointOptions } from "../../config/options.js";
import type { Services } from "../../services.js";
import type { Plugin } from "../plugin.js";
import { Answers } from "./answers.js";
import { Library } from "./library.js";

async function sourceOf(given: EndpointOptions["documents"] = "documents") {
  const options = isObject(given) && !(given instanceof URL) ? given : { folder: given };
  refuseUnknownKeys("the endpoint's `documents`", options, ["folder", "url"]);
  const { folder, url } = options as { folder: unknown; url?: string };
  const path = folder instanceof URL ? fileURLToPath(folder) : folder;
  const isPath = typeof path === "string" && path !== "";
  expectOption(isPath, "documents", "the folder that `builtin: documents` searches");
  const isAddress = url === undefined || /^(\/|https?:\/\/)/.test(url);
  expectOption(isAddress, "documents.url", 'an address such as "/help"');
  if (!(await stat(path as string).catch(() => undefined))?.isDirectory()) {
    throw new TypeError(`There is no folder of documents at ${resolve(path as string)}.`);
  }
  return { folder: resolve(path as string), url };
}

export async function documentsPlugin(
  given: EndpointOptions["documents"],
  { store, report }: Services,
): Promise<Plugin> {
  const library = new Library(await sourceOf(given), new Answers(store), report);
  return {
    runner(tool) {
      if (tool.builtin !== "documents") {
        return undefined;
      }
      if (tool.run !== "handler") {
        throw new TypeError(`"${tool.name}" searches the documents, so it cannot have a \`run\`.`);
      }
      return {
        execute: async ({ args }) => ({ passages: await library.search(String(args.query)) }),
      };
    },
    start() {
      library.scan().catch((error) => report(error, "documents"));
    },
    close: () => library.close(),
  };
}
