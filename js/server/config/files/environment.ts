// Fills `${NAME}` in a manifest's addresses from the environment. Secrets are never filled in, since
// a manifest is logged and compared.
import { isCollection, isPair, isScalar } from "yaml";
import { pointerTo } from "../../../core/pointer.js";
import type { Problem } from "../../../core/types.js";
import { parseYaml } from "./yaml.js";

/**
 * Names are in capitals, so that `${price}` stays a dollar sign before a placeholder. As in a shell,
 * a default after `-` is for a variable that is not defined, and one after `:-` for an empty one too.
 */
const VARIABLE = /\$\{([A-Z_][A-Z\d_]*)(?:(:?)-([^{}]*))?\}(\/?)/g;

const ORIGINS = /^\/(egress\/\w+|links)\/\d+$/;
const URLS = /^\/tools\/\d+\/run\/(http|webhook)\/url$/;
const USERS = /^\/tools\/\d+\/run\/http\/headers\/[^/]+\/basic$/;

function fill(text: string, path: string, problems: Problem[]): string {
  const filled = text.replace(VARIABLE, (_, name, colon, otherwise, slash) => {
    const given = process.env[name]?.trim();
    const value: string | undefined =
      given || (colon || given === undefined ? otherwise : undefined);
    if (value === undefined) {
      const message = `${name} is not set in the environment. A command takes a file of them with --env.`;
      if (!problems.some((problem) => problem.message === message)) {
        problems.push({ code: "required", path, message });
      }
      return "";
    }
    const joined = slash ? value.replace(/\/*$/, "/") : value;
    // A brace in a URL would start a placeholder.
    return URLS.test(path) ? joined.replace(/[{}]/g, encodeURIComponent) : joined;
  });
  // One variable then serves both the URL and `egress`, even for a shop in a subfolder.
  const isAddress = ORIGINS.test(path) && filled !== text && /^https?:\/\//i.test(filled);
  return isAddress && URL.canParse(filled) ? new URL(filled).origin : filled;
}

/**
 * `json` with its addresses filled. Only those strings change, so that the core still judges the
 * rest as it was written. Adds a problem for each variable that is not set.
 */
export function withEnvironment(json: string, problems: Problem[]): string {
  if (!json.includes("${")) {
    return json;
  }
  let filled = "";
  let end = 0;
  const walk = (node: unknown, path: string): void => {
    if (isCollection(node)) {
      node.items.forEach((item, index) => {
        const [key, value] = isPair(item) ? [item.key, item.value] : [index, item];
        walk(value, pointerTo(path, String(key)));
      });
    } else if (isScalar(node) && typeof node.value === "string" && node.range) {
      if ([ORIGINS, URLS, USERS].some((place) => place.test(path))) {
        filled += json.slice(end, node.range[0]) + JSON.stringify(fill(node.value, path, problems));
        end = node.range[1];
      }
    }
  };
  walk(parseYaml(json).contents, "");
  return filled + json.slice(end);
}
