<?php

declare(strict_types=1);

namespace Callgate;

/**
 * Writes any value as JSON. A tool has acted by the time it returns, so a part that JSON cannot hold
 * becomes null and the rest still arrives.
 *
 * @internal
 */
final class Json
{
    private const MAX_DEPTH = 128;

    /** Stops an endless generator, and objects that all refer to each other. */
    private const MAX_VALUES = 500_000;

    private const FLAGS = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE;

    private int $values = 0;

    public static function encode(mixed $value): string
    {
        return json_encode((new self())->plain($value, []), self::FLAGS | JSON_THROW_ON_ERROR);
    }

    /** @param list<object|null> $above What holds the value, with null for an array. */
    private function plain(mixed $value, array $above): mixed
    {
        if (++$this->values > self::MAX_VALUES) {
            throw new \LengthException('The result has over ' . self::MAX_VALUES . ' values.');
        }
        if (!is_array($value) && !is_object($value)) {
            return is_scalar($value) && (!is_float($value) || is_finite($value)) ? $value : null;
        }
        if (count($above) >= self::MAX_DEPTH || (is_object($value) && in_array($value, $above, true))) {
            return null;
        }

        $above[] = is_object($value) ? $value : null;
        return match (true) {
            is_array($value) => $this->members($value, $above),
            // Its text has paths and a stack trace.
            $value instanceof \Throwable => null,
            $value instanceof \JsonSerializable => $this->plain($value->jsonSerialize(), $above),
            $value instanceof \DateTimeInterface => $value->format(\DateTimeInterface::RFC3339),
            $value instanceof \BackedEnum => $value->value,
            $value instanceof \UnitEnum => $value->name,
            $value instanceof \Traversable => $this->members($value, $above),
            $value instanceof \Stringable && get_object_vars($value) === [] => (string) $value,
            default => (object) $this->members(get_object_vars($value), $above),
        };
    }

    /**
     * @param iterable<mixed, mixed> $members
     * @param list<object|null> $above
     * @return array<mixed>
     */
    private function members(iterable $members, array $above): array
    {
        $plain = [];
        foreach ($members as $key => $member) {
            // A generator may repeat a key, as `yield from` does.
            if ((is_int($key) || is_string($key)) && !array_key_exists($key, $plain)) {
                $plain[$key] = $this->plain($member, $above);
            } else {
                $plain[] = $this->plain($member, $above);
            }
        }
        return $plain;
    }
}
