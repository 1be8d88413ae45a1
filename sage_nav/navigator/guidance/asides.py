"""Answers questions about the map, and works out what a lesson changes in the notes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from sage_nav.geometry import Pose2D
from sage_nav.grounding.glimpsed import is_glimpse
from sage_nav.language import Aside, Description, Relation
from sage_nav.navigator import wording
from sage_nav.navigator.answer import Answer, Lesson, Refusal
from sage_nav.navigator.guidance.places import Places
from sage_nav.navigator.keep_outs import area_round, keep_out_of
from sage_nav.navigator.legs import Thing
from sage_nav.navigator.status import Code
from sage_nav.scene import Region, SceneObject, shape_of
from sage_nav.scene.notes import MAX_NAME_CHARS, Home, KeepOut, Name, Notes, same_name

_HERE_M = 2.0  # "this is ..." means nothing farther off
_DOORWAY_M = 0.5  # a robot that stands between two rooms counts as in the nearer
_LIFTED_SHARE = 0.5  # of a keep-out that lies in a place which is allowed again
_ON_TOP_M = 0.15


@dataclass(eq=False)
class Asides:
    places: Places
    notes: Notes
    pose: Pose2D | None
    floor: int

    def answer(self, aside: Aside) -> Answer:
        """Raises a Refusal where the place is not known, or not clear."""
        responders: dict[str, Callable[[Aside], Lesson | str]] = {
            "where_is": self._where_is,
            "what_is_in": self._what_is_in,
            "where_am_i": self._where_am_i,
            "name": self._name,
            "forget": self._forget,
            "home": self._home,
            "keep_out": self._keep_out,
            "allow": self._allow,
        }
        outcome = responders[aside.type](aside)
        if isinstance(outcome, Lesson):
            message = "That is something to remember, not a place to go to. Teach it to the running robot."
            return Answer(Code.NOT_NAVIGATION, message, lesson=outcome, is_aside=True)
        return Answer(Code.NOT_NAVIGATION, outcome, is_aside=True)

    def _where_is(self, aside: Aside) -> str:
        if aside.place is None:
            return self._where_am_i(aside)
        grounding = self.places.ground(aside.place, self.pose, self.floor)
        if grounding.status == "not_found":
            return wording.none_known(aside.place)
        things = [each.target for each in grounding.candidates[: grounding.ties]]
        said = wording.where_is(things, grounding.ties, self.places.scene)
        is_gone = len(things) == 1 and things[0].id in self.places.gone
        return said + " It was not there when I last looked." * is_gone

    def _what_is_in(self, aside: Aside) -> str:
        holder, scene = self._meant(aside.place, aside.here), self.places.scene
        inside = Counter(thing.label for thing in _held_by(holder, scene.objects))
        return wording.contents(holder, inside, scene)

    def _where_am_i(self, _: Aside) -> str:
        return f"I am in {wording.name_of(self._room_here(), self.places.scene)}."

    def _name(self, aside: Aside) -> Lesson:
        name, scene = (aside.name or "").strip(), self.places.scene
        if not 0 < len(name) <= MAX_NAME_CHARS:
            raise Refusal(Answer(Code.BAD_INPUT, f"A name has 1 to {MAX_NAME_CHARS} characters."))
        thing = aside.place and (self._beside(aside.place) if aside.here else self._meant(aside.place))
        if thing:
            note, what = Name.for_thing(name, thing, scene), wording.name_of(thing, scene)
            if is_glimpse(thing):  # no object of the map could bear the name
                note = Name(name=name, point=note.point, floor=note.floor)
        else:
            note, what = Name(name=name, point=self._pose()[:2], floor=self.floor), "this spot"
        return Lesson(lambda notes: notes.with_name(note), f"I will know {what} as {name}.")

    def _forget(self, aside: Aside) -> Lesson | str:
        name = aside.name or ""
        if not any(same_name(note.name, name) for note in self.notes.names):
            return f"I was never taught the name {name}."
        return Lesson(lambda notes: notes.without_name(name), f"I have forgotten the name {name}.")

    def _home(self, aside: Aside) -> Lesson | str:
        if aside.place and not aside.here:
            return "Send me there, and then say: this is your home."
        home = Home(point=self._pose()[:2], yaw=self._pose().yaw, floor=self.floor)
        return Lesson(lambda notes: notes.but(home=home), "This is my home now.")

    def _keep_out(self, aside: Aside) -> Lesson:
        scene = self.places.scene
        added = [keep_out_of(thing, wording.name_of(thing, scene)) for thing in self._all_meant(aside)]
        names = wording.listed([note.name for note in added])
        return Lesson(lambda notes: notes.with_keep_outs(added), f"I will stay away from {names}.")

    def _allow(self, aside: Aside) -> Lesson | str:
        thing, scene = self._meant(aside.place, aside.here), self.places.scene
        things = [thing, *(self._meant(place) for place in aside.also)]
        lifted = [
            note
            for note in self.notes.keep_outs
            if any(_is_lifted(note, note.area(scene), thing) for thing in things)
        ]
        if not lifted:
            return f"I was not staying away from {wording.name_of(thing, scene)}."
        return Lesson(
            lambda notes: notes.but(keep_outs=[note for note in notes.keep_outs if note not in lifted]),
            f"I may go to {wording.listed([note.name for note in lifted])} again.",
        )

    def _all_meant(self, aside: Aside) -> list[Thing]:
        if aside.place is None or aside.here:
            return [self._meant(aside.place, here=True)]
        places = (aside.place, *aside.also)
        return [thing for place in places for thing in self.places.all(place, self.pose, self.floor)]

    def _meant(self, place: Description | None, here: bool = False) -> Thing:
        if place is None:
            return self._room_here()
        if not here:
            return self.places.one(place, self.pose, self.floor).equals[0]
        if thing := self._beside(place):
            return thing
        raise Refusal(Answer(Code.NOT_FOUND, f"I know of no {wording.asked_for(place)} here."))

    def _beside(self, kind: Description) -> Thing | None:
        """The thing of that kind at which the robot stands."""
        if kind.object is None:
            return self._room_here()
        nearest = kind.model_copy(update={"relations": (*kind.relations, Relation(type="nearest"))})
        grounding = self.places.grounder.ground(nearest, self._pose(), self.floor)
        things = [each.target for each in grounding.candidates[: grounding.ties]]
        near = [thing for thing in things if self._distance_m(thing) <= _HERE_M]
        return min(near, key=self._distance_m, default=None)

    def _room_here(self) -> Region:
        room = min(self.places.scene.regions, key=self._distance_m, default=None)
        if room is None or self._distance_m(room) > _DOORWAY_M:
            raise Refusal(Answer(Code.NOT_FOUND, "I am in no room that I know."))
        return room

    def _distance_m(self, thing: Thing) -> float:
        here = shapely.Point(self._pose()[:2])
        return shape_of(thing).distance(here) if thing.floor == self.floor else math.inf

    def _pose(self) -> Pose2D:
        if self.pose is None:
            raise Refusal(Answer(Code.NO_POSE, "I do not know where I am."))
        return self.pose


def _held_by(holder: Thing, objects: Iterable[SceneObject]) -> Iterator[SceneObject]:
    """Those that are in a room or a zone, or in or on another thing."""
    others = [thing for thing in objects if thing is not holder and thing.floor == holder.floor]
    centers = np.reshape([thing.center[:2] for thing in others], (-1, 2))
    for thing, is_over in zip(others, shapely.intersects_xy(shape_of(holder), centers), strict=True):
        if isinstance(holder, Region):
            is_held = is_over or thing.region == holder.id
        else:
            is_held = (
                is_over and _ON_TOP_M < _bottom_z(thing) - _bottom_z(holder) < holder.size[2] + _ON_TOP_M
            )
        if is_held:
            yield thing


def _bottom_z(thing: SceneObject) -> float:
    return thing.center[2] - thing.size[2] / 2


def _is_lifted(note: KeepOut, area: shapely.Geometry, allowed: Thing) -> bool:
    """Only a keep-out that is about that very place: "you may enter the hall" leaves its stairs barred."""
    place = area_round(allowed)
    return (
        note.floor == allowed.floor and area.intersection(place).area > _LIFTED_SHARE * area.union(place).area
    )
