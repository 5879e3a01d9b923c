export const DOCUMENT_LIMITS = {
  /** A larger file is named as unread. Past `files`, so is the rest of the folder. */
  fileBytes: 4 << 20,
  files: 20_000,
  /** A longer section is split between paragraphs, so that a few passages fit in one result. */
  passageLength: 1200,
  titleLength: 200,
  /** Passages in one result. */
  passages: 5,
  /** A listing of the folder is reused for one millisecond for each this many files in it. */
  filesPerFreshMs: 4,
  /** The longest that indexing holds the event loop. */
  sliceMs: 10,
  /** Length of a staff answer, and of its question. */
  answerLength: 1200,
  questionLength: 200,
};
