"""The robot's pose on one floor, from odometry and from whichever of scans and images there are."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sage_nav.geometry import Array, Pose2D, View
from sage_nav.geometry.scan import Scan
from sage_nav.localization.belief import Belief, Reading
from sage_nav.localization.looks import Look, LookResult
from sage_nav.localization.scan_matcher import ScanMatcher
from sage_nav.localization.terrain import Terrain
from sage_nav.localization.timeline import Moment, Timeline
from sage_nav.localization.trust import Trust, Verdict
from sage_nav.robots import RobotProfile
from sage_nav.scene import FloorGrid

if TYPE_CHECKING:
    from sage_nav.localization.visual import VisualLocalizer

ODOMETRY_TIMEOUT_S = 0.5

# Pairs are metres and radians.
_KNOWN, _FOUND, _HINTED = (0.05, 0.05), (0.08, 0.05), (0.25, 0.15)  # standard deviations of a start
_SURE_M, _VAGUE_M, _HOPELESS_M = 0.12, 0.3, 0.6  # the standard deviation to gain trust, keep it, keep trying
_MAP_ERROR = np.diag(np.square([0.025, 0.025, 0.015]))  # no number of readings averages it away
_MOST_SURPRISE = 4.0
_SAME_HINT, _SAME_PLACE, _NEW_VIEWPOINT = (0.05, 0.05), (0.4, 0.3), (0.08, 0.1)
_SAME_SCAN_S = 0.25  # a robot that stands learns little from seeing the same again
_LEAP_M, _FASTEST_MPS = 0.5, 5.0
_SEARCH_PAUSE_S, _IDLE_SEARCH_PAUSE_S = 0.5, 5.0  # while lost; while the scans hold the pose
_TWINS_KEPT_S = 60.0


class Tracker:
    """A PoseSource, for one thread. A `start` is taken as known; any other pose must first be confirmed."""

    def __init__(self, grid: FloorGrid, robot: RobotProfile, start: Pose2D | None = None) -> None:
        self._terrain, self._matcher = Terrain.of(grid), ScanMatcher(grid, robot.scan_height_m)
        self._start = None if start is None else Belief.around(start, *_KNOWN)  # until there is odometry
        self._trust, self._trouble = Trust(is_confirmed=start is not None), "it has not been told where it is"
        self._timeline: Timeline | None = None
        self._early: deque[tuple[float, Callable[[Moment], None]]] = deque(maxlen=20)  # ahead of the odometry
        self._scanned: tuple[Moment, Array] | None = None
        self._twins: deque[tuple[float, Pose2D]] = deque(maxlen=200)
        self._viewed_s = self._searched_s = -math.inf

    def reset(self, map_from_base: Pose2D, sigma_m: float = _HINTED[0]) -> None:
        """Say where the robot stands now. The sensors must agree, and fix what `sigma_m` leaves loose."""
        belief, sigma_m = self._belief, min(max(sigma_m, _KNOWN[0]), _HINTED[0])
        if (
            belief is None
            or belief.sigma_m > 2 * sigma_m
            or not belief.pose.is_near(map_from_base, *_SAME_HINT)
        ):
            hint = Belief.around(map_from_base, sigma_m, _HINTED[1])
            self._suppose(hint, "the sensors have not confirmed the given pose")

    def update(self, odom_from_base: Pose2D, scan: Scan | None, now_s: float) -> None:
        """Take one odometry reading and, if there is one, the scan from the same moment."""
        if not all(map(math.isfinite, (*odom_from_base, now_s))):
            return
        self._advance(Moment(now_s, odom_from_base))
        for _ in range(len(self._early)):
            self._at(*self._early.popleft())
        if scan is not None:
            self._at(now_s, partial(self._match, scan.points))
        self._review()

    def observe_scan(self, scan: Scan) -> None:
        """It counts at its own stamp, whether that is before or after the latest odometry's."""
        self._at(scan.stamp_s, partial(self._match, scan.points))
        self._review()

    def observe_view(self, localizer: VisualLocalizer, view: View) -> None:
        """Likewise. To do the slow part on another thread, make these three calls yourself."""
        if look := self.look(view):
            self.adopt(look.run(localizer))

    def look(self, view: View) -> Look | None:
        """The work to do on an image: to follow the pose, to search the whole map, or none."""
        self._viewed_s = view.stamp_s
        moment = self._timeline and self._timeline.at(view.stamp_s)
        belief = (moment and moment.belief) or self._belief
        pause_s = _IDLE_SEARCH_PAUSE_S if self._trust.is_confirmed else _SEARCH_PAUSE_S
        is_rested = abs(view.stamp_s - self._searched_s) >= pause_s
        if is_rested and (belief is None or self._trust.calls_for_search):
            return Look(view, self._terrain, None, self._trust) if self._timeline else None
        return belief and Look(view, self._terrain, belief, self._trust)

    def adopt(self, looked: LookResult) -> None:
        if looked.look.trust is self._trust:  # else it is about a pose that has been given up since
            take = self._take_search if looked.look.belief is None else self._take_view
            self._at(looked.look.view.stamp_s, partial(take, looked))
            self._review()

    def pose(self, now_s: float) -> Pose2D | None:
        return None if self.why_lost(now_s) or self._belief is None else self._belief.pose

    def why_lost(self, now_s: float) -> str | None:
        if abs(now_s - self.stamp_s) > ODOMETRY_TIMEOUT_S:  # a simulator's clock can run backwards
            return "there is no odometry"
        return None if self._trust.is_confirmed else self._trouble

    @property
    def stamp_s(self) -> float:
        """Of the latest odometry, which is the time of the pose."""
        return self._timeline.newest.stamp_s if self._timeline else -math.inf

    @property
    def map_from_odom(self) -> Pose2D:
        """Only while there is a pose."""
        assert self._timeline is not None and self._belief is not None
        return self._belief.pose.compose(self._timeline.newest.odom_from_base.inverse())

    @property
    def covariance(self) -> Array:
        """[3, 3] of x, y, yaw. Only while there is a pose."""
        assert self._belief is not None
        return self._belief.covariance[:3, :3] + _MAP_ERROR

    @property
    def _belief(self) -> Belief | None:
        return self._timeline.newest.belief if self._timeline else self._start

    def _advance(self, moment: Moment) -> None:
        if self._timeline is None:
            moment.belief, self._timeline = self._start, Timeline(moment)
            return
        newest = self._timeline.newest
        gap_s, gap_m = moment.stamp_s - newest.stamp_s, math.hypot(*newest.motion_to(moment)[:2])
        if gap_s < -ODOMETRY_TIMEOUT_S or gap_m > _LEAP_M + _FASTEST_MPS * abs(gap_s):
            self._timeline, self._scanned, self._viewed_s = Timeline(moment), None, -math.inf
            self._doubt(newest.belief, "the odometry or its clock leapt")
        elif gap_s > 0:
            self._timeline.extend(moment)

    def _at(self, stamp_s: float, take: Callable[[Moment], None]) -> None:
        if self._timeline is None or stamp_s > self._timeline.newest.stamp_s:
            self._early.append((stamp_s, take))
        elif moment := self._timeline.at(stamp_s):
            take(moment)

    def _match(self, points_base: Array, moment: Moment) -> None:
        if not len(points_base) or self._repeats_last_scan(moment):
            return
        self._scanned = moment, points_base
        if self._timeline and moment.belief:
            reading, verdict = self._matcher.match(points_base, moment.belief)
            self._trust.scanner.note(verdict, moment.stamp_s)
            if verdict >= (Verdict.UNSURE if self._trust.is_confirmed else Verdict.CONFIRMS):
                self._timeline.fuse(moment, reading)

    def _repeats_last_scan(self, moment: Moment) -> bool:
        if self._scanned is None or self._trust.scanner.streak == 1 or self._trust.scanner.verdict is None:
            return False
        last = self._scanned[0]
        is_recent = abs(moment.stamp_s - last.stamp_s) < _SAME_SCAN_S
        return is_recent and last.odom_from_base.is_near(moment.odom_from_base, *_NEW_VIEWPOINT)

    def _take_view(self, looked: LookResult, moment: Moment) -> None:
        if self._timeline is None or moment.belief is None:
            return
        reading, verdict = looked.reading, looked.verdict
        if reading and moment.belief.surprise(reading, _MAP_ERROR) > _MOST_SURPRISE:
            verdict = Verdict.CONTRADICTS
        self._trust.camera.note(verdict, moment.stamp_s)
        if reading and verdict >= (Verdict.AGREES if self._trust.is_confirmed else Verdict.CONFIRMS):
            self._timeline.fuse(moment, reading)

    def _take_search(self, looked: LookResult, moment: Moment) -> None:
        assert self._timeline is not None
        self._searched_s = self._viewed_s = self.stamp_s
        self._trust.was_searched = True
        self._twins.extend((moment.stamp_s, twin) for twin in looked.twins)
        trouble = looked.trouble if looked.reading is None else self._objection(looked.reading, moment)
        if looked.reading is None or trouble:
            if moment.belief is None or self._trust.camera.has_given_up:
                self._trouble = f"the camera cannot place it: {trouble}"
            return
        found, held = looked.reading.pose, moment.belief if self._trust.is_confirmed else None
        if held and found.is_near(held.pose, *_SAME_PLACE):
            return
        self._timeline.restart(moment, Belief.around(found, *_FOUND))
        self._trust, self._trouble = Trust(), "the place that the camera found is not confirmed yet"
        self._trust.camera.note(Verdict.CONFIRMS, moment.stamp_s)

    def _objection(self, found: Reading, moment: Moment) -> str | None:
        """Asked often enough, a search overlooks one of two like places; so those are remembered."""
        twins = (twin for seen_s, twin in self._twins if abs(moment.stamp_s - seen_s) < _TWINS_KEPT_S)
        if any(found.pose.is_near(twin, *_SAME_PLACE) for twin in twins):
            return "the view fits more than one place"
        if self._scanned and abs(self._scanned[0].stamp_s - self._searched_s) < 2 * ODOMETRY_TIMEOUT_S:
            then, points_base = self._scanned
            there = Belief.around(found.pose.compose(moment.motion_to(then)), *_FOUND)
            if self._matcher.match(points_base, there)[1] is Verdict.CONTRADICTS:
                return "the view fits only where the scans do not"
        return None

    def _review(self) -> None:
        belief, trust = self._belief, self._trust
        if self._timeline is None or belief is None:
            return
        if belief.sigma_m > _HOPELESS_M:
            self._suppose(None, "it has gone too far with no sight of the map")
        elif not trust.is_confirmed:
            trust.is_confirmed = belief.sigma_m <= _SURE_M and trust.is_earned(self.stamp_s, self._viewed_s)
        elif belief.sigma_m > _VAGUE_M:
            self._doubt(belief, "it has gone too far with no sight of the map")
        elif refutation := trust.refutation(self.stamp_s):
            self._doubt(belief, refutation)

    def _doubt(self, belief: Belief | None, trouble: str) -> None:
        """The old pose stays on as a hint: a crowd may move on, and a wheel may only have slipped."""
        hint = belief and Belief.around(belief.pose, max(belief.sigma_m, _HINTED[0]), _HINTED[1])
        self._suppose(hint, trouble)

    def _suppose(self, belief: Belief | None, trouble: str) -> None:
        self._start, self._trust, self._trouble = belief, Trust(), trouble
        self._early.clear()
        if self._timeline:
            self._timeline.restart(self._timeline.newest, belief)
