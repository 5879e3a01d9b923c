export const DOCUMENT_LIMITS = {
  /** Of a Markdown, HTML or text file, and of the text in any other. */
  textBytes: 4 << 20,
  /** Of a PDF or Word file, which may be mostly pictures. */
  fileBytes: 32 << 20,
  pdfPages: 1000,
  files: 20_000,
  /** A larger text file is read in a worker thread, as every PDF and Word file is. */
  mainThreadBytes: 64 << 10,
  /** The worker's time for one file, and its heap. */
  workerMs: 60_000,
  workerMb: 1024,
  /**
   * How long after the worker starts a search waits for it: while it reads a file of at most
   * `waitBytes`, and then if the search found nothing.
   */
  waitBytes: 1 << 20,
  waitMs: 1000,
  emptyWaitMs: 5000,
  /** A longer section is split between paragraphs, so that a few passages fit in one result. */
  passageLength: 1200,
  titleLength: 200,
  /** Passages in one result. */
  passages: 5,
  /** Different words of a query that are searched for. Each is one bit of a 32-bit number. */
  queryWords: 30,
  /** A listing of the folder is reused for one millisecond for each this many files in it. */
  filesPerFreshMs: 4,
  /** Files that are read at once, and passages that are indexed in one turn of the event loop. */
  openFiles: 4,
  slicePassages: 50,
  /** Length of a staff answer, and of its question. */
  answerLength: 1200,
  questionLength: 200,
};
