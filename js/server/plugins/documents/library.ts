// Keeps the index in step with the folder and with staff's answers.
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import type { Report } from "../../config/report.js";
import type { Answers } from "./answers.js";
import { DOCUMENT_LIMITS } from "./limits.js";
import { isAsset, type Passage, passagesOf } from "./passages.js";
import { PassageIndex } from "./search.js";

/** What gives passages, under a name that changes whenever its content does. */
type Sources = Map<string, () => Promise<Passage[]> | Passage[]>;

/** One kind of source, and the ids of the passages that the index has from each. */
type Shelf = Map<string, number[]>;

export class Library {
  readonly #index = new PassageIndex();
  readonly #files: Shelf = new Map();
  readonly #answered: Shelf = new Map();
  #scan: Promise<void> | undefined;
  #scannedAt = -Infinity;
  #updates: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly source: { folder: string; url?: string | undefined },
    private readonly answers: Answers,
    private readonly report: Report,
  ) {}

  async search(query: string): Promise<Passage[]> {
    await this.scan();
    const rows = await this.answers.list();
    const answers: Sources = new Map(
      rows.map(({ id, question, answer }) => [
        id,
        () => [{ title: question, text: answer, url: "" }],
      ]),
    );
    await this.#update(this.#answered, answers);
    return this.#index.search(query);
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

  async #readFolder(): Promise<void> {
    const sources: Sources = new Map();
    await this.#list("", sources, new Set());
    await this.#update(this.#files, sources);
    this.#scannedAt = performance.now();
  }

  /** A file that cannot be read is a source of no passages, so it is named once and not each time. */
  #unread(path: string, cause: unknown): Passage[] {
    const message = `The document ${path} is not searched. ${(cause as Error).message}`;
    this.report(new Error(message), "documents");
    return [];
  }

  /** `seen` has the folders so far, since links can lead in a circle. */
  async #list(within: string, sources: Sources, seen: Set<string>): Promise<void> {
    const { folder, url } = this.source;
    const real = await realpath(join(folder, within));
    const names = seen.has(real) ? [] : await readdir(real);
    seen.add(real);

    const visit = async (path: string) => {
      const file = join(folder, path);
      const found = await stat(file);
      if (found.isDirectory()) {
        return this.#list(`${path}/`, sources, seen);
      }
      if (sources.size >= DOCUMENT_LIMITS.files) {
        const cause = new Error(`At most ${DOCUMENT_LIMITS.files} files are read.`);
        sources.set("", () => this.#unread(`${path}, like the rest of the folder,`, cause));
        return;
      }
      if (!found.isFile() || found.size > DOCUMENT_LIMITS.fileBytes) {
        throw new Error(`Expected a file of at most ${DOCUMENT_LIMITS.fileBytes >> 20} MiB.`);
      }
      const read = () => passagesOf(file, path, url).catch((cause) => this.#unread(path, cause));
      sources.set(`${found.ctimeMs} ${found.size} ${path}`, read);
    };
    const paths = names
      .filter((name) => !name.startsWith(".") && name !== "node_modules" && !isAsset(name))
      .map((name) => within + name);
    await Promise.all(
      paths.map((path) =>
        visit(path).catch((cause) => sources.set(path, () => this.#unread(path, cause))),
      ),
    );
  }

  /** Updates take turns, and each lets visitors' calls in between its steps. */
  #update(shelf: Shelf, sources: Sources): Promise<void> {
    const update = this.#updates.then(async () => {
      let since = performance.now();
      for (const [name, read] of sources) {
        if (!shelf.has(name)) {
          const ids: number[] = [];
          for (const passage of await read()) {
            ids.push(this.#index.add(passage));
            if (performance.now() - since > DOCUMENT_LIMITS.sliceMs) {
              await breathe();
              since = performance.now();
            }
          }
          shelf.set(name, ids);
        }
      }
      for (const [name, ids] of [...shelf].filter(([kept]) => !sources.has(kept))) {
        ids.forEach(this.#index.remove, this.#index);
        shelf.delete(name);
        await breathe();
      }
    });
    this.#updates = update.catch(() => {});
    return update;
  }
}
