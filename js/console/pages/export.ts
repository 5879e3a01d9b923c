// The journal as a download, streamed so that its size does not matter.
import { Readable } from "node:stream";
import { actOf } from "../acts.js";
import { CONSOLE_LIMITS } from "../limits.js";
import { PageError, type StaffView } from "../view.js";
import { filterOf, readSearch } from "./filter.js";

const FORMATS = {
  // Without a byte order mark, Excel misreads accents.
  csv: { type: "text/csv; charset=utf-8", start: "\uFEFF" },
  jsonl: { type: "application/jsonl; charset=utf-8", start: "" },
};

/** A write for each line would cost more than reading it. */
async function* inChunks(start: string, lines: AsyncIterable<string>): AsyncGenerator<Buffer> {
  let chunk = start;
  for await (const line of lines) {
    chunk += line;
    if (chunk.length >= CONSOLE_LIMITS.chunkLength) {
      yield Buffer.from(chunk);
      chunk = "";
    }
  }
  yield Buffer.from(chunk);
}

export async function exportJournal(view: StaffView, form: URLSearchParams): Promise<Response> {
  const { site, member } = view;
  const format = form.get("format");
  if (format !== "csv" && format !== "jsonl") {
    throw new PageError(400, "badRequest");
  }
  const act = actOf(member, member.seesPersonal ? "exportedPersonal" : "exported");
  const lines = await site.desk.journal.export(await filterOf(view, readSearch(form)), format, act);

  const { type, start } = FORMATS[format];
  const name = `callgate-journal-${new Date().toISOString().slice(0, 10)}.${format}`;
  return new Response(Readable.toWeb(Readable.from(inChunks(start, lines))) as ReadableStream, {
    headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` },
  });
}
