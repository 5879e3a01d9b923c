// Bounds on what the widget draws. Past one, the same content is shown in a plainer form.

/** A form of more values than this shows its larger lists and objects as JSON text. */
export const MAX_FIELDS = 300;

/** A value nested deeper than this is shown as JSON text. */
export const MAX_FIELD_DEPTH = 5;

/** More choices than this are a list, and not buttons. */
export const MAX_CHOICE_BUTTONS = 6;

/** A card is checked once typing has paused for this long, since a check may be a request. */
export const TYPING_PAUSE_MS = 250;

/** The longer pause in an `askVisitor` field, since the server counts each wrong value as a guess. */
export const FINISHED_PAUSE_MS = 2000;

/** How many references and combinations are followed to describe one field. */
export const MAX_SCHEMA_STEPS = 500;

/** A reply longer than this is shown as plain text, since reading Markdown is not linear. */
export const MAX_MARKDOWN_LENGTH = 20_000;

/** Markdown nested deeper than this is shown as plain text. */
export const MAX_MARKDOWN_DEPTH = 16;

/** A reply that could make a table of more cells than this is shown as plain text. */
export const MAX_TABLE_CELLS = 20_000;
