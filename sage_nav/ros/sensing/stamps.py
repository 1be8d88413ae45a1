"""A sensor's time stamps on the receiver's clock."""

from __future__ import annotations

from collections import deque

MAX_LEAD_S, MAX_LAG_S = 0.1, 0.4  # a sensor whose least delay lies outside these has a clock of its own
_WINDOW_S = 10.0


class Stamps:
    """The least delay of late tells the clocks' offset, so a message that is held up still looks old."""

    def __init__(self) -> None:
        self._delays: deque[tuple[float, float]] = deque()  # arrival and delay; the least comes first

    def sane(self, stamp_s: float, now_s: float) -> float:
        if stamp_s == 0:
            return now_s
        while self._delays and not 0 <= now_s - self._delays[0][0] <= _WINDOW_S:
            self._delays.popleft()
        while self._delays and self._delays[-1][1] >= now_s - stamp_s:
            self._delays.pop()
        self._delays.append((now_s, now_s - stamp_s))
        least_s = self._delays[0][1]
        return stamp_s if -MAX_LEAD_S <= least_s <= MAX_LAG_S else stamp_s + least_s
