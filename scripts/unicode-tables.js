// Writes src/text/pattern/unicode_tables.inc from this Node's own RegExp.
// Run `node scripts/unicode-tables.js`, then `npm run prebuilt`, to follow a new Unicode version.
import { writeFileSync } from "node:fs";

const OUTPUT = new URL("../src/text/pattern/unicode_tables.inc", import.meta.url);
const CODE_POINTS = 0x110000;

// Each entry is the names of one property, as they are written between the braces of \p{}.

/** Every code point is in exactly one of these. */
const CATEGORIES = [
  "Lu Uppercase_Letter",
  "Ll Lowercase_Letter",
  "Lt Titlecase_Letter",
  "Lm Modifier_Letter",
  "Lo Other_Letter",
  "Mn Nonspacing_Mark",
  "Mc Spacing_Mark",
  "Me Enclosing_Mark",
  "Nd Decimal_Number digit",
  "Nl Letter_Number",
  "No Other_Number",
  "Pc Connector_Punctuation",
  "Pd Dash_Punctuation",
  "Ps Open_Punctuation",
  "Pe Close_Punctuation",
  "Pi Initial_Punctuation",
  "Pf Final_Punctuation",
  "Po Other_Punctuation",
  "Sm Math_Symbol",
  "Sc Currency_Symbol",
  "Sk Modifier_Symbol",
  "So Other_Symbol",
  "Zs Space_Separator",
  "Zl Line_Separator",
  "Zp Paragraph_Separator",
  "Cc Control cntrl",
  "Cf Format",
  "Cs Surrogate",
  "Co Private_Use",
  "Cn Unassigned",
];

const CATEGORY_GROUPS = [
  "L Letter",
  "LC Cased_Letter",
  "M Mark Combining_Mark",
  "N Number",
  "P Punctuation punct",
  "S Symbol",
  "Z Separator",
  "C Other",
];

const BINARY_PROPERTIES = [
  "Any",
  "Assigned",
  "ASCII",
  "ASCII_Hex_Digit AHex",
  "Alphabetic Alpha",
  "Uppercase Upper",
  "Lowercase Lower",
  "White_Space space",
  "Emoji",
  "Emoji_Component EComp",
  "Emoji_Modifier EMod",
  "Emoji_Presentation EPres",
  "Extended_Pictographic ExtPict",
  "Regional_Indicator RI",
];

const SCRIPTS = [
  "Latin Latn",
  "Greek Grek",
  "Cyrillic Cyrl",
  "Arabic Arab",
  "Hebrew Hebr",
  "Han Hani",
  "Hiragana Hira",
  "Katakana Kana",
  "Hangul Hang",
  "Thai",
  "Devanagari Deva",
];

const characters = Array.from({ length: CODE_POINTS }, (_, point) => String.fromCodePoint(point));

/**
 * For each code point, whether it has the property. Throws if Node does not know one of the names.
 * @param {string} names
 * @param {string} [prefix]
 * @returns {boolean[]}
 */
function membersOf(names, prefix = "") {
  const escapes = names.split(" ").map((name) => `\\p{${prefix}${name}}`);
  const property = new RegExp(`[${escapes.join("")}]`, "u");
  return characters.map((character) => property.test(character));
}

/**
 * A number as `takeNumber` in unicode.cpp reads it: digits in base 16 from "A", then a last digit
 * in base 32 from "^". None of these characters needs an escape in C++.
 * @param {number} value
 * @returns {string}
 */
function encode(value) {
  let text = String.fromCharCode(94 + (value % 32));
  for (let rest = value >> 5; rest > 0; rest >>= 4) {
    text = String.fromCharCode(65 + (rest % 16)) + text;
  }
  return text;
}

/**
 * @template T
 * @param {T[]} values
 * @returns {{ value: T, length: number }[]}
 */
function runsOf(values) {
  /** @type {{ value: T, length: number }[]} */
  const runs = [];
  for (const value of values) {
    const last = runs.at(-1);
    if (last?.value === value) {
      last.length += 1;
    } else {
      runs.push({ value, length: 1 });
    }
  }
  return runs;
}

/**
 * @param {string} text
 * @returns {string}
 */
function literal(text) {
  return (text.match(/.{1,90}/g) ?? [""]).map((line) => `"${line}"`).join("\n     ");
}

const categoryOf = characters.map(() => 0);
for (const [category, names] of CATEGORIES.entries()) {
  for (const [point, member] of membersOf(names).entries()) {
    if (member) {
      categoryOf[point] = category;
    }
  }
}

/**
 * A property as the categories that it holds whole, and the runs of its other members.
 * @param {string} kind
 * @param {string} names
 * @returns {string}
 */
function row(kind, names) {
  const members = membersOf(names, kind === "kScript" ? "Script=" : "");
  const whole = categoryOf.reduce(
    (mask, category, point) => (members[point] ? mask : mask & ~(1 << category)),
    2 ** CATEGORIES.length - 1,
  );
  const others = categoryOf.map((category, point) => members[point] && !((whole >> category) & 1));
  const lengths = runsOf(others).map((run) => run.length);
  const fromGap = others[0] ? [0, ...lengths] : lengths;
  const runs = fromGap.slice(0, fromGap.length - (fromGap.length % 2)).map(encode);
  return `    {Kind::${kind}, "${names}", 0x${whole.toString(16)}, ${literal(runs.join(""))}},`;
}

const categoryRuns = runsOf(categoryOf);
const rows = [
  ...[...CATEGORIES, ...CATEGORY_GROUPS].map((names) => row("kCategory", names)),
  ...BINARY_PROPERTIES.map((names) => row("kBinary", names)),
  ...SCRIPTS.map((names) => row("kScript", names)),
];

writeFileSync(
  OUTPUT,
  `// Unicode ${process.versions.unicode}. Written by scripts/unicode-tables.js: do not edit.

constexpr std::string_view kRunCategories =
     ${literal(categoryRuns.map((run) => encode(run.value)).join(""))};

constexpr std::string_view kRunLengths =
     ${literal(categoryRuns.map((run) => encode(run.length)).join(""))};

constexpr Property kProperties[] = {
${rows.join("\n")}
};
`,
);
