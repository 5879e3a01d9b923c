import assert from "node:assert/strict";
import { test } from "node:test";
import { pdfOf, startLibrary, wordFileOf } from "../../support/documents.js";
import { eventually } from "../../support/endpoint.js";

const textsOf = (passages) => passages.map(({ text }) => text);

test("prices, links and pictures read as a visitor sees them, in HTML and in Markdown", async (t) => {
  const cases = [
    ["€39<sup>99</sup>", "€39.99"],
    ["39<sup>99</sup>&nbsp;€", "39.99 €"],
    ["<span>$</span><span>39</span><sup>99</sup>", "$39.99"],
    ["<span>39</span><span>,99 €</span>", "39,99 €"],
    ["€39<sup>1</sup> for 10<sup>12</sup> m<sup>2</sup>, 1<sup>er</sup>", "€39¹ for 10¹² m², 1er"],
    ["<span>Table for 4</span><span>12 €</span>", "Table for 4 12 €"],
    ["€39<small>99</small>", "€39 99"],
    ['<span class="old-price">€59</span> €49', "~~€59~~ €49"],
    ["<b>W</b><span>elcome</span>", "Welcome"],
    ["<del>€59</del><ins>€49</ins>", "~~€59~~ €49"],
    ['<span style="text-decoration: line-through">€59</span> €49', "~~€59~~ €49"],
    ['<a href="mailto:help@shop.example">Write</a>', "[Write](mailto:help@shop.example)"],
    ['<a href="../form?a=1&amp;b=2">Form</a>', "[Form](https://shop.example/form?a=1&b=2)"],
    ['<a href="javascript:go()">Go</a> <img src="v.png" alt="Visa">', "Go Visa"],
    ["2 &lt; 3 &amp; &lt;b&gt; #1 a_b_c", "2 < 3 & <b> #1 a_b_c"],
  ];
  const files = cases.flatMap(([html], at) => [
    [`${at}.html`, `<p>case${at} ${html}</p>`],
    [`${at}.md`, `case${at} ${html}`],
  ]);
  const { search } = await startLibrary(
    t,
    { ...Object.fromEntries(files), "sale.md": "Postage: ~~Free~~ **€5**" },
    { url: "https://shop.example/help" },
  );
  for (const [at, [, text]] of cases.entries()) {
    assert.deepEqual(textsOf(await search(`case${at}`)), Array(2).fill(`case${at} ${text}`));
  }
  assert.deepEqual(textsOf(await search("postage")), ["Postage: ~~Free~~ €5"]);
});

test("a question in a plain button is kept with its answer", async (t) => {
  const { search } = await startLibrary(t, {
    "faq.html": `<h1>Help</h1><button>Do you engrave?</button><div hidden>Yes, for €5.</div>
      <button>Do you deliver abroad?</button><div>Only to Spain.</div><button>Add to cart</button>`,
    "more.html": "<div><button>Wrapping</button></div><div hidden>In kraft paper.</div>",
  });
  assert.deepEqual(textsOf(await search("engraving")), ["Do you engrave?\nYes, for €5."]);
  assert.deepEqual(textsOf(await search("kraft")), ["Wrapping\nIn kraft paper."]);
  assert.deepEqual(textsOf(await search("spain")), ["Do you deliver abroad?\nOnly to Spain."]);
});

test("a heading with nothing under it is a passage", async (t) => {
  const { search } = await startLibrary(t, {
    "home.html": "<h1>Shop</h1><h2>Free delivery above €50</h2><h2>Gifts</h2><p>We wrap.",
  });
  assert.deepEqual(textsOf(await search("delivery")), ["Free delivery above €50"]);
});

test("a footer that every page repeats is found once, while any page has it", async (t) => {
  const page = (name) => `<title>${name}</title><main><p>About ${name}.</p></main><footer>
    <p>Open Tuesday to Saturday.</p><a href="/jobs">Careers</a> · <a href="tel:0100">Ring</a></footer>`;
  const { search, folder } = await startLibrary(t, { "a.html": page("a"), "b.html": page("b") });
  const [{ text, url }, ...others] = await search("When are you open?");
  assert.deepEqual([text, others], ["Open Tuesday to Saturday.\n· [Ring](tel:0100)", []]);
  assert.deepEqual(await search("careers"), []);

  folder.write(url, "<p>Moved.</p>");
  await eventually(async () => (await search("moved")).length === 1);
  assert.notEqual((await search("saturday"))[0].url, url);
});

test("each passage of a table has its header, and each row all of its columns", async (t) => {
  const rows = Array.from({ length: 60 }, (_, at) => [`Folding bicycle model${at}`, `€${at}`]);
  const { search } = await startLibrary(t, {
    "long.html": `<table><tr><th>Bicycle<th>Price${rows.map(([a, b]) => `<tr><td>${a}<td>${b}`).join("")}</table>`,
    "long.md": `Bicycle | Price\n-|-\n${rows.map((row) => row.join(" | ")).join("\n")}`,
    "zones.html": `<table><thead><tr><th rowspan=2>Zone<th colspan=2>Parcel<tr><th>Size<th>Tracked</thead>
      <tr><td rowspan=2>Europe<td>S | M<td><img src="yes.png" alt="Yes">
      <tr><td><p>L<p>XL<td><img src="/icons/check.svg">
      <tr><td>Asia<td><td><i class="fa fa-times"></i></table>`,
  });
  const texts = textsOf(await search("model59"));
  assert.equal(texts.length, 2);
  for (const text of texts) {
    assert.match(text, /^Bicycle \| Price\n.*model59 \| €59$/s);
    assert.doesNotMatch(text, /model0 /);
  }
  assert.deepEqual(textsOf(await search("europe")), [
    "Zone | Parcel Size | Parcel Tracked\nEurope | S | M | Yes\nEurope | L XL | ✓\nAsia |  | ✗",
  ]);
});

test("drafts and front matter are not searched", async (t) => {
  const { search, errors } = await startLibrary(t, {
    "a.md": "---\ndraft: true\n---\nQuokka",
    "b.md": '\ufeff---\r\npublished: "false"\r\n---\r\nQuokka',
    "c.md": "+++\ndraft = true\n+++\nQuokka",
    "d.html": "---\npublished: false\n---\n<p>Quokka",
    "_drafts/e.md": "Quokka",
    "f.md": '+++\ntitle = "Zoo"\nauthor = "Quokka"\ndraft = false\n+++\nWombat',
  });
  assert.deepEqual(await search("quokka"), []);
  assert.deepEqual(await search("wombat"), [{ title: "Zoo", text: "Wombat", url: "f.md" }]);
  assert.deepEqual(errors, []);
});

test("a PDF is searched by its headings, with its tables and without its page numbers", async (t) => {
  const { search } = await startLibrary(t, {
    "terms.pdf": pdfOf([
      [
        ["Conditions", 50, 780, 20],
        ["Retours", 50, 740, 14],
        ["Nous remboursons tout vélo rendu sous quatorze jours,", 50, 720],
        ["même sans son emballage.", 50, 708],
        ["1", 300, 30],
      ],
      [
        ["Tarifs", 50, 780, 14],
        ...[
          ["Article", 50, 760],
          ["Prix", 300, 760],
        ],
        ...[
          ["Casque", 50, 745],
          ["€39", 300, 745],
          ["99", 316.7, 749, 6],
        ],
        ["2", 300, 30],
      ],
    ]),
  });
  await eventually(async () => (await search("remboursement")).length > 0);
  assert.deepEqual(
    [...(await search("remboursement")), ...(await search("casque"))],
    [
      {
        title: "Conditions › Retours",
        text: "Nous remboursons tout vélo rendu sous quatorze jours, même sans son emballage.",
        url: "terms.pdf#page=1",
      },
      {
        title: "Conditions › Tarifs",
        text: "Article | Prix\nCasque | €39.99",
        url: "terms.pdf#page=2",
      },
    ],
  );
});

test("a Word file is searched by its headings, without what was deleted from it", async (t) => {
  const run = (text) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const { search, errors } = await startLibrary(t, {
    "~$rental.docx": "Word's lock file",
    "rental.docx": await wordFileOf(
      `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run("Deposit")}</w:p>
      <w:p>${run("We hold ")}<w:del><w:r><w:delText>€100</w:delText></w:r></w:del>${run("€150.")}</w:p>`,
    ),
  });
  await eventually(async () => (await search("deposit")).length > 0);
  assert.deepEqual(await search("deposit"), [
    { title: "Deposit", text: "We hold €150.", url: "rental.docx" },
  ]);
  assert.deepEqual(errors, []);
});

test("a huge, encrypted, damaged or textless file is named with its cause", async (t) => {
  const key = `<${"ab".repeat(32)}>`;
  const encryption = `/ID[${key}${key}]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`;
  const { errors } = await startLibrary(t, {
    "locked.pdf": pdfOf([[["Secret", 50, 780]]], encryption),
    "long.pdf": pdfOf(Array(1001).fill([])),
    "scan.pdf": pdfOf([[]]),
    "locked.docx": Buffer.from("d0cf11e0a1b11ae1", "hex"),
    "old.doc": "",
  });
  await eventually(() => errors.length === 5);
  assert.deepEqual(
    errors.map(({ error }) => error.message.replace(" is not searched.", ":")).sort(),
    [
      "The document locked.docx: It is encrypted or damaged. Save it as .docx, without a password.",
      "The document locked.pdf: It is encrypted. Save it without a password.",
      "The document long.pdf: Expected at most 1000 pages, not 1001.",
      "The document old.doc: Only Markdown, HTML, text, PDF and Word (.docx) files are read.",
      "The document scan.pdf: It has no text. A scan needs OCR, and a page's scripts are not run.",
    ],
  );
});

test("other pages are searched while a slow file is still being read", async (t) => {
  const { search } = await startLibrary(t, {
    "hours.md": "Open daily.",
    "slow.docx": await wordFileOf("<w:p><w:r><w:t>Daily</w:t></w:r></w:p>".repeat(300_000)),
  });
  assert.deepEqual(textsOf(await search("daily")), ["Open daily."]);
});
