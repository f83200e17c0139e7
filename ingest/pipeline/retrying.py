"""The one way to try something again."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def retried(
    attempt: Callable[[], T],
    attempts: int,
    first_pause: float,
    *,
    if_error: Callable[[BaseException], bool] = lambda _: False,
    if_result: Callable[[T], bool] = lambda _: False,
    longest_pause: float = math.inf,
    sleep: Callable[[float], None] = time.sleep,
) -> T:
    """Tries again while an error or a result calls for it, and pauses twice as long each time.

    The last attempt's outcome stands: its result is returned, or its error raised.
    """
    import tenacity  # a night that asks no server never loads it

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(if_error) | tenacity.retry_if_result(if_result),
        stop=tenacity.stop_after_attempt(attempts),
        wait=tenacity.wait_exponential(multiplier=first_pause, max=longest_pause),
        sleep=sleep,
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )(attempt)
