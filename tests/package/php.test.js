// Follows docs/php.md with its own files and commands, on other ports. Then tries the adapter with
// tools that behave badly, and in a Symfony controller.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { readManifest } from "callgate/server";
import { installPhp, SYMFONY } from "../../scripts/lib/stacks.js";
import { launchBrowser, visit } from "../support/browser.js";
import { startEndpoint } from "../support/endpoint.js";
import { example } from "../support/manual.js";
import { confirmInWidget, newSecret, useModel } from "./guide.js";
import { installedProject } from "./support.js";

installPhp();
const browser = await launchBrowser();
after(() => browser.close());

const block = (marker) => example("docs/php.md", marker);

const secrets = { CALLGATE_TOOLS_SECRET: newSecret(), CALLGATE_IDENTITY_SECRET: newSecret() };
const project = installedProject({
  "composer.json": { repositories: { "packagist.org": false } },
  "web/tools.php": block("// web/tools.php"),
  "web/sign-in.php": "<?php session_start(); $_SESSION['member'] = 42; header('Location: /');",
});
Object.assign(project.env, secrets, { COMPOSER_ALLOW_SUPERUSER: "1", COMPOSER_NO_AUDIT: "1" });
await project.run(block("composer require"));

function startPhp(t, flags = "") {
  const command = block("php -S").replace(/ &\n/, "").replace("8000", "$PORT");
  return project.start(t, `${command.replace("php", `php ${flags}`)} 2>>php.log`);
}

/** Lists a route's tools into a manifest in `folder`, as the guide does. */
function importTools(route, folder) {
  const commands = block("curl").replaceAll("http://127.0.0.1:8000/tools.php", route);
  return project.run(commands.replace("init", `init ${folder}`));
}

test("a PHP class is called from the widget, by a visitor whom PHP signed in", async (t) => {
  const site = await startPhp(t);
  await importTools(`${site}/tools.php`, ".");
  const model = await useModel(t, project, [["book_table", { guests: 2 }]]);
  const serve = block("npx callgate serve").replace("http://127.0.0.1:8000", site);
  const assistant = await project.start(t, serve);
  project.write(
    "web/index.php",
    block("// web/index.php").replaceAll("http://127.0.0.1:3000", assistant),
  );

  const { page, close } = await visit(browser, `${site}/sign-in.php`);
  t.after(close);
  await confirmInWidget(page);
  assert.deepEqual(model.told(), [{ booked: 2, member: "42" }]);

  // A reload brings a new token, and a sign-out none.
  const said = page.getByText("Yes, please.");
  await page.reload();
  await said.waitFor();
  await page.evaluate("document.querySelector('callgate-chat').removeAttribute('identity')");
  await said.waitFor({ state: "detached" });
});

const ODD_TOOLS = `<?php
  require __DIR__ . '/../vendor/autoload.php';
  ini_set('display_errors', '1');

  enum Size: string { case Large = 'L'; }
  class Order {
    public ?Order $parent = null;
    public Size $size = Size::Large;
    private string $card = '4242';
  }
  class Tool {
    public function __construct(private string $name, private Closure $body) {}
    public function getName(): string { return $this->name; }
    public function getDescription(): string { return 'A tool.'; }
    public function getInputSchema(): array {
      return ['type' => 'object', 'properties' => [], 'additionalProperties' => true];
    }
    public function execute(array $parameters, string $other = 'untouched'): mixed {
      return ($this->body)($parameters, $other);
    }
  }

  $tools = [
    new Tool('shop.écho', function ($parameters, $other) {
      echo 'Noise', $undefined;
      return [$parameters, $other, $GLOBALS['call']];
    }),
    new Tool('odd', function () {
      $order = new Order();
      $order->parent = $order;
      yield from [$order, new DateTimeImmutable('2030-01-31T09:00:00+01:00')];
      yield from ["caf\\xE9", NAN, fopen('php://memory', 'r'), new Exception('secret')];
    }),
    new Tool('refuses', fn () => throw new Callgate\\ToolError('That table is taken.')),
    new Tool('throws', fn () => throw new PDOException('secret')),
    new Tool('returns_error', fn () => new Exception('secret')),
    new Tool('exits', fn () => exit('secret')),
  ];
  $onCall = fn ($call) => $GLOBALS['call'] = $call;
  (new Callgate\\ToolServer($tools, getenv('CALLGATE_TOOLS_SECRET'), $onCall))->serve();`;

test("any result arrives, and no exception or stray output does", async (t) => {
  project.write("web/odd.php", ODD_TOOLS);
  const route = `${await startPhp(t)}/odd.php`;
  await importTools(route, "odd");
  const manifest = await readManifest(project.path("odd/callgate.yaml"));
  const shop = await startEndpoint(t, { manifest, secrets });
  const user = { id: "ann", name: "Zoé" };
  const visitor = await shop.visit({ audience: "member", user });

  const { result } = await visitor.run("shop_echo", { id: 2n ** 60n, user: "bob" });
  const [{ callId }] = await shop.entries();
  assert.deepEqual(result, [
    { id: 2n ** 60n, user: "bob" },
    "untouched",
    { id: callId, audience: "member", user },
  ]);
  assert.deepEqual((await visitor.run("odd")).result, [
    { parent: null, size: "L" },
    "2030-01-31T09:00:00+01:00",
    "caf\uFFFD",
    null,
    null,
    null,
  ]);
  const refused = await visitor.run("refuses");
  assert.equal(refused.status, "failed");
  assert.match(refused.problems[0].message, /That table is taken/);

  const send = (name, secret) =>
    fetch(route, {
      method: "POST",
      headers: { "callgate-secret": secret, "callgate-tool": name },
      body: JSON.stringify({ callId, audience: "public", arguments: {} }),
    });
  for (const name of ["throws", "returns_error", "exits"]) {
    const response = await send(name, secrets.CALLGATE_TOOLS_SECRET);
    assert.equal(response.status, 500, name);
    assert.doesNotMatch(await response.text(), /secret/);
  }
  assert.match(project.read("php.log"), /PDOException: secret/);
  for (const response of [
    await fetch(route),
    await send("odd", ""),
    await send("odd", newSecret()),
  ]) {
    assert.equal(response.status, 401);
  }
});

const BLANK = 'echo "\\n";';
const NOTICE = `${BLANK} ini_set('display_errors', '1'); echo $notice;`;

for (const [kind, early, buffering] of [
  ["blank line", BLANK, 0],
  ["notice", NOTICE, 0],
  ["notice", NOTICE, 4096],
]) {
  test(`an early ${kind} changes no outcome, with output_buffering=${buffering}`, async (t) => {
    const folder = `loud-${kind.replace(" ", "-")}-${buffering}`;
    project.write("web/loud.php", ODD_TOOLS.replace("<?php", `<?php ${early}`));
    project.write("web/odd.php", ODD_TOOLS);
    const site = await startPhp(t, `-d output_buffering=${buffering}`);
    await importTools(`${site}/odd.php`, folder);
    const manifest = await readManifest(project.path(`${folder}/callgate.yaml`));
    for (const { run } of manifest.tools) {
      run.http.url = `${site}/loud.php`;
    }
    const shop = await startEndpoint(t, { manifest, secrets });
    const visitor = await shop.visit();

    assert.equal((await visitor.run("shop_echo")).result[1], "untouched");
    assert.match(shop.errors[0].error.message, /printed something before its answer/);
    assert.match((await visitor.run("refuses")).problems[0].message, /That table is taken/);
    for (const name of ["throws", "exits"]) {
      assert.equal((await visitor.run(name)).status, "unknown", name);
    }
    const stranger = await startEndpoint(t, {
      manifest,
      secrets: { CALLGATE_TOOLS_SECRET: newSecret() },
    });
    assert.equal((await (await stranger.visit()).run("odd")).status, "failed");
  });
}

const skip = !existsSync(SYMFONY) && "Symfony's HttpFoundation is not at hand";

test("the Symfony controller serves the same tools", { skip }, async (t) => {
  const plain = block("// web/tools.php");
  project.write(
    "web/symfony.php",
    `${plain.slice(0, plain.indexOf("(new ToolServer"))}
    require '${SYMFONY}';
    use Symfony\\Component\\HttpFoundation\\{Request, Response};
    final class Controller {
      public function __construct(private iterable $tools, private string $secret) {}
      ${block("#[Route")}
    }
    $controller = new Controller(new ArrayIterator([new BookTable()]), getenv('CALLGATE_TOOLS_SECRET'));
    $controller(Request::createFromGlobals())->send();`,
  );
  await importTools(`${await startPhp(t)}/symfony.php`, "symfony");
  const manifest = await readManifest(project.path("symfony/callgate.yaml"));
  const shop = await startEndpoint(t, { manifest, secrets });

  const book = async (caller) => (await shop.visit(caller)).run("book_table", { guests: 4 });
  assert.deepEqual((await book({ user: { id: 7 } })).result, { booked: 4, member: 7 });
  assert.match((await book({})).problems[0].message, /Only members/);
});
