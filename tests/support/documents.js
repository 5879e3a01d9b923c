// An endpoint that searches a folder, and PDF and Word files to put in it.
import JSZip from "jszip";
import { project } from "./command.js";
import { startEndpoint } from "./endpoint.js";

/** `search(query)` gives the passages, and `another()` the same on a second instance. */
export async function startLibrary(
  t,
  files,
  { start = (given) => startEndpoint(t, given), url } = {},
) {
  const folder = project(t, files);
  const limit = { perMinute: 1000, perSession: 1000 };
  const options = {
    tools: [{ builtin: "documents", limit }, { builtin: "unanswered" }],
    documents: url ? { folder: folder.path(""), url } : folder.path(""),
  };
  async function searcherOf(site) {
    const session = await site.endpoint.openSession();
    return async (query) =>
      (await session.submit({ name: "documents", arguments: { query } })).result.passages;
  }
  const site = await start(options);
  const another = async () => searcherOf(await start({ ...options, database: site.database }));
  return { ...site, folder, search: await searcherOf(site), another };
}

/** Each page is a list of `[text, x, y, size]`. `trailer` adds entries to the file's trailer. */
export function pdfOf(pages, trailer = "") {
  const font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>";
  const kids = pages.map((_, at) => `${3 + 2 * at} 0 R`).join(" ");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${kids}]/MediaBox[0 0 595 842]/Resources<</Font<</F ${font}>>>>>>`,
    ...pages.flatMap((texts, at) => {
      const stream = texts
        .map(([text, x, y, size = 10]) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET`)
        .join("\n");
      return [
        `<</Type/Page/Parent 2 0 R/Contents ${4 + 2 * at} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from((file + table + end).replaceAll("€", "\x80"), "latin1");
}

/** `body` is WordprocessingML. */
export function wordFileOf(body) {
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  return new JSZip()
    .file(
      "word/document.xml",
      `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`,
    )
    .generateAsync({ type: "nodebuffer", compression: "DEFLATE" });
}
