// Reads a file of any format as Markdown. A format's library is loaded when such a file is met.
import { extname } from "node:path";
import { marked } from "marked";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { decodeText, readBytes } from "../../../config/files/text.js";
import { escapeMarkdown, type Page } from "./page.js";

/** Gives nothing for a draft. */
type Reader = (bytes: Uint8Array, name: string) => Promise<Page | undefined>;

async function fromHtml(html: string): Promise<Page> {
  return (await import("./html.js")).readHtml(html);
}

/** Front matter, in YAML or TOML, may give a `title` and a `url`, or mark a draft. */
async function withFrontMatter(text: string, read: (body: string) => Page | Promise<Page>) {
  const [whole = "", fence, source = ""] =
    /^\s*(---|\+\+\+)[ \t]*\r?\n(.*?\n)??\1[ \t]*(?:\r?\n|$)/s.exec(text) ?? [];
  const matter = source && (fence === "+++" ? parseToml(source) : parseYaml(source));
  const { title, url, draft, published } = Object(matter);
  if (/^(true|yes)$/i.test(draft) || /^(false|no)$/i.test(published)) {
    return undefined;
  }
  const page = await read(text.slice(whole.length));
  return { ...page, title: title?.toString() ?? page.title, url: url?.toString() ?? page.url };
}

const html: Reader = async (bytes, name) => {
  const { decodeBuffer } = await import("encoding-sniffer");
  const text = decodeBuffer(Buffer.from(bytes), { defaultEncoding: "utf-8" });
  if (/[\0\uFFFD]/.test(text)) {
    throw new Error(`${name} is not in the encoding that it declares. Save it as UTF-8.`);
  }
  return withFrontMatter(text, fromHtml);
};

/** Markdown that holds tags or entities is read as the page that it makes. */
const markdown: Reader = (bytes, name) =>
  withFrontMatter(decodeText(bytes, name), (text) =>
    /<[a-z!]|&#?\w+;/i.test(text) ? fromHtml(marked(text, { async: false })) : { markdown: text },
  );

const plain: Reader = (bytes, name) =>
  withFrontMatter(decodeText(bytes, name), (text) => ({
    markdown: text.replace(/.+/g, (line) => escapeMarkdown(line.trim())),
  }));

const pdf: Reader = async (bytes) => (await import("./pdf.js")).readPdf(bytes);

const word: Reader = async (bytes) => {
  const { default: mammoth } = await import("mammoth");
  const options = {
    styleMap: ["p[style-name='Title'] => h1:fresh"],
    convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
  };
  const { value } = await mammoth
    .convertToHtml({ buffer: Buffer.from(bytes) }, options)
    .catch(() => {
      throw new Error("It is encrypted or damaged. Save it as .docx, without a password.");
    });
  return fromHtml(value);
};

const READERS: Record<string, Reader> = {
  ".html": html,
  ".htm": html,
  ".md": markdown,
  ".markdown": markdown,
  ".txt": plain,
  ".pdf": pdf,
  ".docx": word,
};

/** Gives nothing for a draft, and throws if the file cannot be read. `name` is for messages. */
export async function readPage(file: string, name: string): Promise<Page | undefined> {
  const read = READERS[extname(name).toLowerCase()];
  if (!read) {
    throw new Error("Only Markdown, HTML, text, PDF and Word (.docx) files are read.");
  }
  return read(await readBytes(file), name);
}
