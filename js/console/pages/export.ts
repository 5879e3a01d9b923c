// The journal as a download, streamed so that its size does not matter.
import { Readable } from "node:stream";
import { actEntry } from "../acts.js";
import { Refusal, type StaffView } from "../view.js";
import { filterOf, readSearch } from "./filter.js";

const FORMATS = {
  // Without a byte order mark, Excel misreads accents.
  csv: { type: "text/csv; charset=utf-8", start: "\uFEFF" },
  jsonl: { type: "application/jsonl; charset=utf-8", start: "" },
};

export async function exportJournal(view: StaffView, form: URLSearchParams): Promise<Response> {
  const { site, member } = view;
  const format = form.get("format");
  if (format !== "csv" && format !== "jsonl") {
    throw new Refusal(400, "badRequest");
  }
  const lines = site.endpoint.journal.export({ ...filterOf(view, readSearch(form)), format });
  await site.runtime.store.write(async (transaction) =>
    transaction.append(
      actEntry(member.name, member.seesPersonal ? "exportedPersonal" : "exported"),
    ),
  );

  const { type, start } = FORMATS[format];
  async function* bytes(): AsyncGenerator<Buffer> {
    yield Buffer.from(start);
    for await (const line of lines) {
      yield Buffer.from(line);
    }
  }
  const name = `callgate-journal-${new Date().toISOString().slice(0, 10)}.${format}`;
  return new Response(Readable.toWeb(Readable.from(bytes())) as ReadableStream, {
    headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` },
  });
}
