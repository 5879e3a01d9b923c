<?php

declare(strict_types=1);

namespace Callgate;

/** Who asked for a call. The endpoint vouches for all of it. */
final class Call
{
    /**
     * @param string $id The call's id in the journal. It suits an idempotency key.
     * @param array<string, mixed>|null $user Null for an anonymous visitor.
     */
    public function __construct(
        public readonly string $id,
        public readonly string $audience,
        public readonly ?array $user,
    ) {
    }
}
