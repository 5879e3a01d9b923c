<?php

declare(strict_types=1);

namespace Callgate;

/** An HTTP response, for a framework to send. */
final class Reply
{
    /** @var array<string, string> */
    public readonly array $headers;

    public function __construct(public readonly int $status, public readonly string $body)
    {
        $this->headers = ['Content-Type' => 'application/json', 'Cache-Control' => 'no-store'];
    }

    public static function json(int $status, mixed $value): self
    {
        return new self($status, Json::encode($value));
    }

    /**
     * The same answer, for a site that has printed something and so may have sent another status. Its
     * body is a line of its own that repeats the status, which the endpoint looks for.
     */
    public function afterOutput(): self
    {
        return new self($this->status, "\ncallgate-reply $this->status $this->body\n");
    }
}
