<?php

declare(strict_types=1);

namespace Callgate;

/**
 * Serves tools to a callgate endpoint from one route: GET lists them, and POST runs one.
 *
 * A tool is any object with getName(), getDescription(), getInputSchema() and execute(array $parameters).
 * If execute() has a second parameter of the type Call, it is told who asked.
 */
final class ToolServer
{
    private const METHODS = ['getName', 'getDescription', 'getInputSchema', 'execute'];
    private const MIN_SECRET_BYTES = 32;

    /** @var array<string, object> */
    private array $tools = [];
    private readonly string $secret;

    /**
     * @param iterable<object> $tools
     * @param string $secret The endpoint's CALLGATE_TOOLS_SECRET.
     * @param (\Closure(Call): mixed)|null $onCall Runs before each tool, as to sign the user in.
     * @param (\Closure(\Throwable): mixed)|null $onError Hears what a tool threw. Default: error_log().
     */
    public function __construct(
        iterable $tools,
        #[\SensitiveParameter] string $secret,
        private readonly ?\Closure $onCall = null,
        private readonly ?\Closure $onError = null,
    ) {
        $this->secret = trim($secret);
        if (strlen($this->secret) < self::MIN_SECRET_BYTES) {
            throw new \InvalidArgumentException('Expected a secret of ' . self::MIN_SECRET_BYTES . ' bytes or more.');
        }
        foreach ($tools as $tool) {
            $this->add($tool);
        }
    }

    /** Answers the current request, in plain PHP. */
    public function serve(): void
    {
        ini_set('display_errors', '0');
        if (!headers_sent()) {
            // This stands if a tool exits or meets a fatal error.
            http_response_code(500);
        }
        $reply = $this->handle($_SERVER, (string) file_get_contents('php://input'));
        if (!headers_sent()) {
            http_response_code($reply->status);
            foreach ($reply->headers as $name => $value) {
                header("$name: $value");
            }
        }
        echo $reply->body;
    }

    /**
     * Answers a request that a framework has read. It throws nothing.
     *
     * @param array<string, mixed> $server As in $_SERVER.
     */
    public function handle(array $server, string $body): Reply
    {
        $given = $server['HTTP_CALLGATE_SECRET'] ?? null;
        $isTrusted = is_string($given) && hash_equals($this->secret, $given);
        $reply = $isTrusted
            ? $this->answer($server, $body)
            : self::refusal(401, 'Expected the shared secret in the header Callgate-Secret.');

        $isBuffered = array_sum(array_column(ob_get_status(true), 'buffer_used')) > 0;
        if (!isset($server['HTTP_CALLGATE_TOOL']) || !(headers_sent($file, $line) || $isBuffered)) {
            return $reply;
        }
        if ($isTrusted) {
            $place = $file ? "at $file:$line" : 'into an output buffer';
            $this->report(new \LogicException("The site printed something before its answer, $place."));
        }
        return $reply->afterOutput();
    }

    /** @param array<string, mixed> $server */
    private function answer(array $server, string $body): Reply
    {
        // What a tool prints, warnings included, would otherwise become part of its result.
        $level = ob_get_level();
        ob_start(static fn (): string => '');
        try {
            return match ($server['REQUEST_METHOD'] ?? null) {
                'GET' => $this->list(),
                'POST' => $this->run(rawurldecode((string) ($server['HTTP_CALLGATE_TOOL'] ?? '')), $body),
                default => self::refusal(405, 'Expected GET or POST.'),
            };
        } catch (ToolError $error) {
            return self::refusal(422, $error->getMessage());
        } catch (\Throwable $error) {
            $this->report($error);
            return self::refusal(500, 'The tool failed.');
        } finally {
            for ($open = ob_get_level(); $open > $level; $open--) {
                ob_end_clean();
            }
        }
    }

    private function add(object $tool): void
    {
        foreach (self::METHODS as $method) {
            if (!is_callable([$tool, $method])) {
                throw new \InvalidArgumentException($tool::class . " is not a tool: it has no $method().");
            }
        }
        $name = $tool->getName();
        if (isset($this->tools[$name])) {
            throw new \InvalidArgumentException("Two tools are named \"$name\".");
        }
        $this->tools[$name] = $tool;
    }

    private function list(): Reply
    {
        $describe = static fn (object $tool): array => [
            'name' => $tool->getName(),
            'description' => $tool->getDescription(),
            'inputSchema' => $tool->getInputSchema(),
        ];
        $tools = array_map($describe, array_values($this->tools));
        return Reply::json(200, ['adapter' => 'callgate/php', 'tools' => $tools]);
    }

    private function run(string $name, string $body): Reply
    {
        // Not 404, which a rule that looks a record up would read as "there is none".
        $tool = $this->tools[$name] ?? null;
        if ($tool === null) {
            return self::refusal(400, 'This site no longer has that tool.');
        }
        $sent = json_decode($body, true, flags: JSON_BIGINT_AS_STRING);
        $isCall = is_string($sent['callId'] ?? null)
            && is_string($sent['audience'] ?? null)
            && is_array($sent['user'] ?? [])
            && is_array($sent['arguments'] ?? null);
        if (!$isCall) {
            return self::refusal(400, 'Expected a body with callId, audience, user and arguments.');
        }

        $call = new Call($sent['callId'], $sent['audience'], $sent['user'] ?? null);
        $this->onCall?->__invoke($call);
        $result = self::takesCall($tool)
            ? $tool->execute($sent['arguments'], $call)
            : $tool->execute($sent['arguments']);
        return $result instanceof \Throwable ? throw $result : Reply::json(200, $result);
    }

    private static function takesCall(object $tool): bool
    {
        $parameters = method_exists($tool, 'execute')
            ? (new \ReflectionMethod($tool, 'execute'))->getParameters()
            : [];
        $type = ($parameters[1] ?? null)?->getType();
        return $type instanceof \ReflectionNamedType && $type->getName() === Call::class;
    }

    private function report(\Throwable $error): void
    {
        try {
            $this->onError ? ($this->onError)($error) : error_log("callgate: $error");
        } catch (\Throwable $second) {
            error_log("callgate: $error\ncallgate: onError then threw $second");
        }
    }

    private static function refusal(int $status, string $message): Reply
    {
        return Reply::json($status, ['message' => $message]);
    }
}
