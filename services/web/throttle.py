"""The limit on failed sign-ins."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

WINDOW_S = 300
TRIES_A_NAME = 5
TRIES_AN_ADDRESS = 20


class Throttle:
    """Counts a try before its password is checked, so that tries made at once cannot pass the limit."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._tries: deque[tuple[float, str, str]] = deque()
        self._lock = threading.Lock()

    def attempt(self, name: str, address: str) -> int:
        """Count a try and return 0, or return the seconds to wait."""
        with self._lock:
            now = self._clock()
            while self._tries and self._tries[0][0] <= now - WINDOW_S:
                self._tries.popleft()
            as_name = [at for at, who, _ in self._tries if who == name]
            from_address = [at for at, _, where in self._tries if where == address]
            for times, limit in ((as_name, TRIES_A_NAME), (from_address, TRIES_AN_ADDRESS)):
                if len(times) >= limit:
                    return math.ceil(times[0] + WINDOW_S - now)
            self._tries.append((now, name, address))
            return 0

    def succeeded(self, name: str, address: str) -> None:
        with self._lock:
            self._tries = deque(entry for entry in self._tries if entry[1:] != (name, address))
