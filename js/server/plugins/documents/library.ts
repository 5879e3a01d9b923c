// Keeps the index in step with the folder and with staff's answers.
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Report } from "../../config/report.js";
import type { Answers } from "./answers.js";
import { DOCUMENT_LIMITS } from "./limits.js";
import { type DocumentFile, type Passage, passagesOf } from "./passages.js";
import { ThreadReader } from "./reader.js";
import { PassageIndex } from "./search/passage-index.js";

/** Hidden files, drafts, Word's lock files, and the assets that a site keeps beside its pages. */
const IGNORED =
  /^(\.|~\$|_drafts$|node_modules$)|\.(css|[cm]?js|map|json|xml|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|mp[34]|webm)$/i;

/** A file or an answer. Its `version` changes whenever its content does. */
interface Source {
  version: string;
  read(): Promise<Passage[]> | Passage[];
  /** Set for a file that the worker thread reads. */
  slowBytes?: number;
}

export class Library {
  readonly #index = new PassageIndex();
  /** The passages that the index has, by their source's version. */
  readonly #files = new Map<string, Passage[]>();
  readonly #answered = new Map<string, Passage[]>();
  readonly #thread = new ThreadReader();
  readonly #closing = new AbortController();
  #scan: Promise<void> | undefined;
  #scannedAt = -Infinity;
  /** The files that wait for the worker thread, smallest first, and its work on them. */
  #queue: Source[] = [];
  #slow: { done: Promise<void>; since: number } | undefined;
  #readingBytes = 0;

  constructor(
    private readonly source: { folder: string; url?: string | undefined },
    private readonly answers: Answers,
    private readonly report: Report,
  ) {}

  async search(query: string): Promise<Pick<Passage, "title" | "text" | "url">[]> {
    await this.scan();
    if (this.#readingBytes <= DOCUMENT_LIMITS.waitBytes) {
      await this.#waitForSlowFiles(DOCUMENT_LIMITS.waitMs);
    }
    await this.#readAnswers();
    let found = this.#index.search(query);
    if (found.length === 0 && this.#slow) {
      await this.#waitForSlowFiles(DOCUMENT_LIMITS.emptyWaitMs);
      found = this.#index.search(query);
    }
    return found.map(({ title, text, url }) => ({ title, text, url }));
  }

  /** Reads what has changed in the folder, unless that was done a moment ago. */
  async scan(): Promise<void> {
    const freshMs = this.#files.size / DOCUMENT_LIMITS.filesPerFreshMs;
    if (performance.now() - this.#scannedAt > freshMs) {
      this.#scan ??= this.#readFolder().finally(() => {
        this.#scan = undefined;
      });
    }
    await this.#scan;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#slow?.done;
  }

  async #waitForSlowFiles(ms: number): Promise<void> {
    const left = (this.#slow?.since ?? -Infinity) + ms - performance.now();
    if (left > 0) {
      await Promise.race([this.#slow?.done, sleep(left, undefined, { ref: false })]);
    }
  }

  /** Every instance reads the answers at each search, so all see a change at once. */
  async #readAnswers(): Promise<void> {
    const rows = new Map(
      (await this.answers.list()).map((row) => [`${row.question}\n${row.answer}`, row]),
    );
    for (const passage of takeStale(this.#answered, [...rows.keys()])) {
      this.#index.remove(passage);
    }
    for (const [version, { question, answer }] of rows) {
      if (!this.#answered.has(version)) {
        const passage = { title: question, subject: question, text: answer, url: "" };
        this.#answered.set(version, [passage]);
        this.#index.add(passage);
      }
    }
  }

  async #readFolder(): Promise<void> {
    const sources: Source[] = [];
    await this.#list("", sources, new Set());
    const versions = sources.map(({ version }) => version);
    await inSlices(takeStale(this.#files, versions), (passage) => this.#index.remove(passage));
    const unread = sources.filter(({ version }) => !this.#files.has(version));
    const quick = unread.filter(({ slowBytes }) => slowBytes === undefined);
    const addRest = async () => {
      for (let source = quick.shift(); source; source = quick.shift()) {
        await this.#add(source);
      }
    };
    await Promise.all(Array.from({ length: DOCUMENT_LIMITS.openFiles }, addRest));
    this.#queue = unread
      .filter(({ slowBytes }) => slowBytes !== undefined)
      .sort((a, b) => Number(a.slowBytes) - Number(b.slowBytes));
    if (this.#queue.length > 0) {
      this.#slow ??= { done: this.#readQueue(), since: performance.now() };
    }
    this.#scannedAt = performance.now();
  }

  async #readQueue(): Promise<void> {
    for (let source = this.#queue.shift(); source; source = this.#queue.shift()) {
      this.#readingBytes = Number(source.slowBytes);
      await this.#add(source);
    }
    this.#slow = undefined;
    await this.#thread.stop();
  }

  /** Stops once the file's version is stale, which a scan may find while the file is being read. */
  async #add({ version, read }: Source): Promise<void> {
    if (this.#files.has(version) || this.#closing.signal.aborted) {
      return;
    }
    const added: Passage[] = [];
    this.#files.set(version, added);
    await inSlices(await read(), (passage) => {
      if (this.#files.get(version) === added) {
        this.#index.add(passage);
        added.push(passage);
      }
    });
  }

  /** A file that cannot be read is a source of no passages, so it is named once and not each time. */
  #unread(path: string, cause: unknown): Passage[] {
    if (!this.#closing.signal.aborted) {
      const message = `The document ${path} is not searched. ${(cause as Error).message}`;
      this.report(new Error(message), "documents");
    }
    return [];
  }

  /** `seen` has the folders so far, since links can lead in a circle. */
  async #list(within: string, sources: Source[], seen: Set<string>): Promise<void> {
    const { folder, url } = this.source;
    const real = await realpath(join(folder, within));
    const names = seen.has(real) ? [] : await readdir(real);
    seen.add(real);

    const visit = async (path: string) => {
      const file: DocumentFile = { file: join(folder, path), path, base: url };
      const found = await stat(file.file);
      if (found.isDirectory()) {
        return this.#list(`${path}/`, sources, seen);
      }
      if (sources.length >= DOCUMENT_LIMITS.files) {
        const cause = new Error(`At most ${DOCUMENT_LIMITS.files} files are read.`);
        const read = () => this.#unread(`${path}, like the rest of the folder,`, cause);
        return void sources.push({ version: "", read });
      }
      const isBinary = /\.(pdf|docx)$/i.test(path);
      const most = isBinary ? DOCUMENT_LIMITS.fileBytes : DOCUMENT_LIMITS.textBytes;
      if (!found.isFile() || found.size > most) {
        throw new Error(`Expected a file of at most ${most >> 20} MiB.`);
      }
      const isSlow = isBinary || found.size > DOCUMENT_LIMITS.mainThreadBytes;
      const read = () =>
        isSlow ? this.#thread.read(file, this.#closing.signal) : passagesOf(file);
      sources.push({
        version: `${found.ctimeMs} ${found.size} ${path}`,
        read: () => read().catch((cause) => this.#unread(path, cause)),
        ...(isSlow && { slowBytes: found.size }),
      });
    };
    const paths = names.filter((name) => !IGNORED.test(name)).map((name) => within + name);
    await Promise.all(
      paths.map((path) =>
        visit(path).catch((cause) => {
          sources.push({ version: path, read: () => this.#unread(path, cause) });
        }),
      ),
    );
  }
}

/** Deletes from `indexed` the sources that are not among `current`, and gives their passages. */
function takeStale(indexed: Map<string, Passage[]>, current: string[]): Passage[] {
  const kept = new Set(current);
  const stale = [...indexed].filter(([version]) => !kept.has(version));
  for (const [version] of stale) {
    indexed.delete(version);
  }
  return stale.flatMap(([, passages]) => passages);
}

/** Lets visitors' calls in between slices. */
async function inSlices(passages: Passage[], visit: (passage: Passage) => void): Promise<void> {
  for (const [at, passage] of passages.entries()) {
    visit(passage);
    if ((at + 1) % DOCUMENT_LIMITS.slicePassages === 0) {
      await nextTurn();
    }
  }
}
