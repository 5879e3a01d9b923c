import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { startLibrary } from "../../support/documents.js";
import { eventually, startEndpoint } from "../../support/endpoint.js";
import { testOnBoth } from "../../support/server.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const RETURNS = `---
title: Returns
---

# Returns

## Refunds

We refund a returned bicycle within 14 days.

## Warranty

Frames are covered for five years, and batteries for two.

\`\`\`
# Not a heading
\`\`\`
`;

const FILES = {
  "returns.md": RETURNS,
  "fr/livraison été.md":
    "# Livraison\n\n## Délais\n\nLes vélos électriques sont expédiés sous trois jours.\n\n## Cadeaux\n\nUn cœur gravé est offert sur les journaux de bord.\n",
  "hours.html": `<!doctype html><title>Our shop</title><style>.quokka{}</style>
    <header><a>Wombat</a></header><nav>Platypus</nav><div class="wide navbar">Wallaby</div>
    <button>Cassowary</button><script>const echidna = "<h2>x</h2>"</script>
    <main><h2 id="open">Opening hours</h2><p>Monday<br>to Saturday, caf&eacute; included.<p hidden>Numbat
    <table><tr><td>Sunday<td>closed</table></main><footer>Dingo</footer>`,
  "parking.txt": "Customers park free behind the workshop, which has Wi-Fi.\n",
  ".draft.md": "Kookaburra",
  "logo.png": Buffer.from([0x89, 0]),
};

test("the best passage comes first, whatever the accents, endings and spelling", async (t) => {
  const { search, errors } = await startLibrary(t, FILES);
  for (const [query, title] of [
    ["refunds", "Returns › Refunds"],
    ["How long does the warranty last?", "Returns › Warranty"],
    ["battery", "Returns › Warranty"],
    ["warr", "Returns › Warranty"],
    ["waranty", "Returns › Warranty"],
    ["refnud", "Returns › Refunds"],
    ["fraems", "Returns › Warranty"],
    ["Hello, I would like to know whether it is possible to park", "parking"],
    ["wifi", "parking"],
    ["work-shop", "parking"],
    ["velo electrique", "Livraison › Délais"],
    ["Quel est le delai d’expédition ?", "Livraison › Délais"],
    ["cadeau", "Livraison › Cadeaux"],
    ["journal coeur", "Livraison › Cadeaux"],
    ["When do you open?", "Our shop › Opening hours"],
    ["CAFE", "Our shop › Opening hours"],
    ["parking", "parking"],
  ]) {
    assert.equal((await search(query))[0]?.title, title, query);
  }
  assert.deepEqual(errors, []);
});

test("scripts, navigation and hidden files are not found, nor is a coincidence", async (t) => {
  const { search } = await startLibrary(t, FILES);
  const absent = ["quokka", "wombat", "platypus", "echidna", "numbat", "kookaburra"];
  for (const query of [
    ...absent,
    "wallaby",
    "cassowary",
    "Do you rent tandems to groups for five weeks?",
    "the",
    "?!",
    "constructor",
  ]) {
    assert.deepEqual(await search(query), [], query);
  }
});

test("a passage has its section's text and address", async (t) => {
  const { search } = await startLibrary(t, FILES, { url: "https://shop.example/help" });
  assert.deepEqual(await search("sunday"), [
    {
      title: "Our shop › Opening hours",
      text: "Monday\nto Saturday, café included.\nSunday | closed",
      url: "https://shop.example/help/hours.html#open",
    },
  ]);
  const [{ url }] = await search("délais");
  assert.equal(decodeURI(url), "https://shop.example/help/fr/livraison été#délais");
});

test("an FAQ's folded answers are found, each under its question", async (t) => {
  const { search } = await startLibrary(t, {
    "faq.html": `<section><header><h1>Help</h1></header>
      <h2 id="abroad"><button aria-controls="one">Do you ship<br>abroad?</button></h2>
      <div id="one" hidden>Parcels go to Spain.</div>
      <h2>Gifts</h2><button aria-expanded="false">Do you wrap?</button>
      <div hidden="until-found">Parcels come in paper.</div></section>`,
  });
  assert.deepEqual(
    [...(await search("spain")), ...(await search("paper"))],
    [
      { title: "Help › Do you ship abroad?", text: "Parcels go to Spain.", url: "faq.html#abroad" },
      { title: "Help › Gifts", text: "Do you wrap?\nParcels come in paper.", url: "faq.html" },
    ],
  );
});

test("a file gives the same passages however an editor saved it", async (t) => {
  const { search } = await startLibrary(t, {
    "clean.md": RETURNS,
    "windows.MD": `\ufeff\r\n${RETURNS.replaceAll("\n", "\r\n")}`,
    "old.html": Buffer.from('<meta charset="iso-8859-1"><p>Réparé à Orléans', "latin1"),
  });
  const [first, second] = (await search("warranty")).map(({ title, text }) => ({ title, text }));
  assert.deepEqual(first, second);
  assert.equal((await search("orleans"))[0].text, "Réparé à Orléans");
});

test("a long section is split, and a result holds the part that was asked for", async (t) => {
  const { search } = await startLibrary(t, {
    "long.txt": `${"Chains need oil. ".repeat(20_000)}Spokes rust.`,
  });
  assert.match((await search("spokes"))[0].text, /Spokes rust\.$/);
  assert.equal((await search("chains")).length, 5);
});

test("files that are added, changed or removed are seen", async (t) => {
  const { search, folder } = await startLibrary(t, FILES);
  assert.equal((await search("workshop")).length, 1);
  folder.write("new/tandems.md", "We sell tandems.");
  folder.write("returns.md", RETURNS.replace("14", "30"));
  rmSync(folder.path("parking.txt"));

  await eventually(async () => (await search("workshop")).length === 0);
  assert.equal((await search("tandem")).length, 1);
  assert.deepEqual(
    (await search("refund")).map(({ text }) => text),
    ["We refund a returned bicycle within 30 days."],
  );
});

test("each file that cannot be read is named once, and the others are searched", async (t) => {
  const { search, errors, folder } = await startLibrary(t, {
    ...FILES,
    "terms.pdf": "%PDF-1.7",
    "app.html": "<div id=root></div><script src=app.js></script>",
    "latin.txt": Buffer.from("Réparé", "latin1"),
    "huge.txt": "a ".repeat(3 << 20),
  });
  symlinkSync("missing.md", folder.path("broken.md"));
  symlinkSync("..", folder.path("fr/up"));
  await eventually(async () => (await search("warranty")).length === 1 && errors.length >= 5);
  await search("warranty");

  const named = errors.map(({ error }) => /document (\S+) is not searched/.exec(error.message)[1]);
  assert.deepEqual(named.sort(), ["app.html", "broken.md", "huge.txt", "latin.txt", "terms.pdf"]);
});

test("a missing folder stops the start, unless a handler does the search", async (t) => {
  const tools = [{ builtin: "documents" }];
  await assert.rejects(startEndpoint(t, { tools }), /no folder of documents at .*documents\.$/);
  await assert.rejects(
    startEndpoint(t, { tools, documents: "nowhere" }),
    /no folder of documents at .*nowhere/,
  );

  const passages = [{ title: "Own", text: "Found elsewhere.", url: "/own" }];
  const { visit } = await startEndpoint(t, {
    tools,
    handlers: { documents: () => ({ passages }) },
  });
  assert.deepEqual((await (await visit()).call("documents", { query: "x" })).result, { passages });
});

test("a published answer is not given to a question that shares only its verb", async (t) => {
  const { search, endpoint } = await startLibrary(t, FILES);
  const person = clerk(createConsole({ endpoint, password: PASSWORD }));
  await person.signIn();
  await person.post("/answers", { question: "Do you rent helmets?", answer: "Yes, for €5 a day." });
  assert.equal((await search("Can I rent a helmet?"))[0].text, "Yes, for €5 a day.");
  assert.deepEqual(await search("Do you rent trailers?"), []);
});

testOnBoth(
  "only what staff publish is found, on every instance, until they remove it",
  async (start, t) => {
    const { search, another, visit, endpoint } = await startLibrary(t, FILES, { start });
    const elsewhere = await another();
    await (await visit()).run("unanswered", { question: "I have asthma: do you rent tandems?" });
    assert.deepEqual(await search("rent tandems"), []);

    const person = clerk(createConsole({ endpoint, password: PASSWORD }));
    await person.signIn();
    const inbox = await person.read("/inbox?kind=unanswered");
    const [item, through] = ["item", "through"].map(
      (name) => new RegExp(`name="${name}" value="(.*?)"`).exec(inbox)[1],
    );
    const published = { question: "Do you rent tandems?", answer: "Yes, for 40 € a day." };
    assert.equal(
      (await person.post("/answers", { item, through, ...published, answer: " " })).status,
      400,
    );
    await person.post("/answers", { item, through, ...published });

    assert.deepEqual(await elsewhere("tandem rental"), [
      { title: published.question, text: published.answer, url: "" },
    ]);
    assert.deepEqual(await search("asthma"), []);
    assert.doesNotMatch(await person.read("/inbox?kind=unanswered"), /tandems/);

    assert.equal(
      await person.submit("/answers", { ...published, answer: "No longer." }),
      "published",
    );
    assert.deepEqual(
      (await elsewhere("tandems")).map(({ text }) => text),
      ["No longer."],
    );
    assert.equal(await person.submit("/answers", { remove: "yes" }), "unpublished");
    assert.deepEqual(await elsewhere("tandems"), []);
  },
);
