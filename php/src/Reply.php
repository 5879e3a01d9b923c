<?php

declare(strict_types=1);

namespace Callgate;

/** An HTTP response, for a framework to send. */
final class Reply
{
    /** @var array<string, string> */
    public readonly array $headers;
    public readonly string $body;

    public function __construct(public readonly int $status, mixed $value)
    {
        $this->headers = ['Content-Type' => 'application/json', 'Cache-Control' => 'no-store'];
        $this->body = Json::encode($value);
    }
}
