"""How much one request may hold, and how much one address may ask for."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore

from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import RequestEntityTooLarge, ServiceUnavailable, TooManyRequests

TEXT_CHARACTERS, FILE_CHARACTERS = 5_000, 200_000
REQUEST_BYTES = 200_000
FILE_BYTES, TEXT_FILE_BYTES, UNPACKED_BYTES = 10_000_000, 2_000_000, 50_000_000
CHARACTERS_A_MINUTE = 300_000  # A class of thirty behind one address stays well below it.
LEAST_COST = 200  # Characters that any request counts as.
SUGGESTIONS_AN_HOUR = 200
FILES_AT_ONCE = 4


def check_length(characters: int, limit: int) -> None:
    if characters > limit:
        raise RequestEntityTooLarge(
            f"The text has {characters:,} characters, and the limit is {limit:,}. Send it in parts."
        )


class Allowances:
    """They are kept in memory, and no address is ever written down."""

    def __init__(self, characters_a_minute: int = CHARACTERS_A_MINUTE) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._characters = RateLimitItemPerMinute(characters_a_minute)
        self._suggestions = RateLimitItemPerHour(SUGGESTIONS_AN_HOUR)
        self._files = BoundedSemaphore(FILES_AT_ONCE)
        self.file_characters = min(FILE_CHARACTERS, characters_a_minute // 3 * 2)

    def spend_characters(self, address: str, characters: int) -> None:
        self._spend(self._characters, address, max(characters, LEAST_COST), "characters a minute")

    def spend_suggestion(self, address: str) -> None:
        self._spend(self._suggestions, address, 1, "suggestions an hour")

    @contextmanager
    def place_for_a_file(self) -> Iterator[None]:
        if not self._files.acquire(blocking=False):
            raise ServiceUnavailable(
                f"{FILES_AT_ONCE} files are being translated, which is the limit. Try again in a minute.",
                retry_after=60,
            )
        try:
            yield
        finally:
            self._files.release()

    def _spend(self, limit: RateLimitItem, address: str, cost: int, unit: str) -> None:
        # Tested first, so that a refused file does not use up what is left for typing.
        if self._limiter.test(limit, address, cost=cost) and self._limiter.hit(limit, address, cost=cost):
            return
        seconds = max(1, math.ceil(self._limiter.get_window_stats(limit, address).reset_time - time.time()))
        raise TooManyRequests(
            f"The limit is {limit.amount:,} {unit} from one address. Try again in {seconds:,} seconds.",
            retry_after=seconds,
        )
