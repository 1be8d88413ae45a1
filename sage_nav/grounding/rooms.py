"""Which regions a phrase means, by their names and by what stands in them."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
import shapely

from sage_nav.geometry import Array
from sage_nav.grounding.layout import NO_ROOM, Layout
from sage_nav.grounding.names import GENERAL, NameIndex, read_name
from sage_nav.language import vocabulary
from sage_nav.language.query import ANY_ROOM
from sage_nav.language.words import name_key
from sage_nav.scene import SceneMap

_DOORWAY_M = 0.4
_SURE_EVIDENCE = 6.0  # a fridge and a sink make a kitchen


class Rooms:
    def __init__(self, scene: SceneMap, layout: Layout) -> None:
        self._layout = layout
        self._count = len(scene.regions)
        labels = [region.label for region in scene.regions]
        self._names = NameIndex(labels, [region.id for region in scene.regions], of_rooms=True)
        self._evidence: dict[str, Array] = defaultdict(lambda: np.zeros(self._count))
        for label, room in set(
            zip((thing.label for thing in scene.objects), layout.room.tolist(), strict=False)
        ):
            entry = read_name(label, False).entry
            for kind, weight in entry.rooms.items() if entry and room != NO_ROOM else ():
                self._evidence[name_key(kind)][room] += weight

    def named(self, phrase: str) -> Array:
        """[regions]. One that is only furnished like the room asked for stays below the threshold."""
        if phrase == ANY_ROOM:
            return np.ones(self._count)
        scores = self._names.scores(phrase)
        if scores.max(initial=0) < 1 and (index := self._names.with_id(phrase)) is not None:
            return (np.arange(self._count) == index).astype(float)
        evidence = self._evidence.get(read_name(phrase, True).concept, 0.0)
        return np.maximum(scores, GENERAL * np.minimum(evidence / _SURE_EVIDENCE, 1))

    def holding(self, phrase: str, rows: Array) -> Array:
        """[len(rows)]: 1 for objects in the regions that the phrase names best, less elsewhere."""
        layout, scores = self._layout, self.named(phrase)
        if scores.max(initial=0) >= 0.5:
            scores = np.where(scores >= 0.5, scores / scores.max(), scores / 2)
        fit = np.append(scores, 0.0)[layout.room[rows]]
        loose = np.flatnonzero(layout.spans_rooms[rows] | (layout.room[rows] == NO_ROOM))
        if len(loose) and len(rooms := np.flatnonzero(scores)):
            reach = shapely.buffer(layout.points(rows[loose]), _DOORWAY_M, quad_segs=1)
            mine, theirs = shapely.STRtree(layout.polygons[rooms]).query(reach, "intersects")
            level = layout.floor[rows[loose[mine]]] == layout.floor[rooms[theirs] + layout.object_count]
            np.maximum.at(fit, loose[mine], scores[rooms[theirs]] * level)
        return fit

    def usual_for(self, thing: str, rows: Array) -> Array:
        """[len(rows)]: whether objects stand where that thing is at home."""
        entry = vocabulary().object_named(thing)
        homes = [
            self._names.scores(room) >= 0.5
            for room, weight in (entry.rooms if entry else {}).items()
            if weight > 1
        ]
        return np.append(np.any([np.zeros(self._count), *homes], axis=0), False)[self._layout.room[rows]]
