// One file, as the passages that a search can give.
import { extname, parse } from "node:path";
import { decodeBuffer } from "encoding-sniffer";
import { decodeText, readBytes } from "../../config/files/text.js";
import { DOCUMENT_LIMITS } from "./limits.js";
import { type Page, readHtml, readMarkdown, readPlain } from "./sections.js";

export interface Passage {
  title: string;
  text: string;
  /** Absolute or from the site's root if the page is published; otherwise the file's path. */
  url: string;
}

type Reader = (bytes: Uint8Array, file: string) => Page;

function html(bytes: Uint8Array, file: string): Page {
  const text = decodeBuffer(Buffer.from(bytes), { defaultEncoding: "utf-8" });
  if (/[\0\uFFFD]/.test(text)) {
    throw new Error(`${file} is not in the encoding that it declares. Save it as UTF-8.`);
  }
  return readHtml(text);
}

const markdown: Reader = (bytes, file) => readMarkdown(decodeText(bytes, file));
const plain: Reader = (bytes, file) => readPlain(decodeText(bytes, file));

const READERS = new Map([
  [".html", html],
  [".htm", html],
  [".md", markdown],
  [".markdown", markdown],
  [".txt", plain],
]);

/** What a site's folder holds beside its documents, which nobody expects to be searched. */
const ASSETS =
  /\.(css|[cm]?js|map|json|xml|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|mp[34]|webm)$/i;

export function isAsset(path: string): boolean {
  return ASSETS.test(path);
}

/** Whole paragraphs while they fit, and then whole words. */
function piecesOf(paragraphs: string[]): string[] {
  const most = DOCUMENT_LIMITS.passageLength;
  const part = new RegExp(`\\S.{0,${most - 1}}(?= |$)|\\S{${most}}`, "gu");
  const pieces: string[] = [];
  for (const text of paragraphs.flatMap((each) => each.match(part) ?? [])) {
    const last = pieces.at(-1);
    if (last !== undefined && last.length + text.length < most) {
      pieces[pieces.length - 1] = `${last}\n${text}`;
    } else {
      pieces.push(text);
    }
  }
  return pieces;
}

function addressOf(path: string, base: string | undefined): string {
  const escaped = path.split("/").map(encodeURIComponent).join("/");
  return base === undefined
    ? escaped
    : base.replace(/\/?$/, "/") + escaped.replace(/\.(md|markdown)$/i, "");
}

/** `path` is within the folder, with forward slashes. Throws if the file cannot be read. */
export async function passagesOf(file: string, path: string, base?: string): Promise<Passage[]> {
  const read = READERS.get(extname(path).toLowerCase());
  if (!read) {
    throw new Error("Only Markdown, HTML and text files are read.");
  }
  const page = read(await readBytes(file), path);
  if (page.sections.length === 0) {
    throw new Error("It has no text.");
  }
  const address = page.url ?? addressOf(path, base);
  return page.sections.flatMap(({ headings, anchor, paragraphs }) => {
    const names = headings.length > 1 || !page.title ? headings : [page.title, ...headings];
    const title = [...new Set(names)].join(" › ") || parse(path).name;
    const url = anchor ? `${address}#${encodeURIComponent(anchor)}` : address;
    const shortTitle = title.slice(0, DOCUMENT_LIMITS.titleLength).toWellFormed();
    return piecesOf(paragraphs).map((text) => ({ title: shortTitle, text, url }));
  });
}
