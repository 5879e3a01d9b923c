<?php

declare(strict_types=1);

namespace Callgate;

/** Says that nothing was done, and why. It is the only exception whose message the model reads. */
class ToolError extends \RuntimeException
{
}
