"""The steps that the clauses of an instruction add up to, and what "it" and "there" refer to."""

from __future__ import annotations

from dataclasses import dataclass, field

from sage_nav.language.lexicon import vocabulary
from sage_nav.language.places import STAND_IN, changed, related
from sage_nav.language.query import ANY_ROOM, Constraint, Description, Query, Relation, Step


def place_of(step: Description) -> Description:
    return Description(**{name: getattr(step, name) for name in Description.model_fields})


@dataclass
class Itinerary:
    steps: list[Step] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    topic: Description | None = None  # the place last spoken of
    setting: Description = field(default_factory=Description)  # said before its noun: "in the bathroom, ..."
    held: Description | None = None  # taken, which asks for travel only if it is then put somewhere
    after_then: bool = False  # the next goal is a visit of its own

    @property
    def last_goal(self) -> Step | None:
        return self.steps[-1] if self.steps and self.steps[-1].action == "go" else None

    def mention(self, place: Description) -> Description:
        """Makes this the topic, completed with what was said before it."""
        setting, self.setting = self.setting, Description()
        if place.object == STAND_IN and self.topic:
            place = changed(place, object=self.topic.object, region=place.region or self.topic.region)
        floor = setting.floor if place.floor is None else place.floor
        self.topic = related(
            changed(place, region=place.region or setting.region, floor=floor), *setting.relations
        )
        return self.topic

    def refine(self, place: Description) -> None:
        """Replaces the topic by a fuller description of it, in the steps too."""
        self.steps = [
            changed(step, **dict(place)) if place_of(step) == self.topic else step for step in self.steps
        ]
        self.topic = place

    def go(self, place: Description, task: str | None = None, *, nearby: bool = False) -> None:
        """Adds a goal. A `nearby` one is looked for where the last step ends."""
        last, names_again = self.last_goal, place.object == STAND_IN or place == self.topic
        place = self.mention(place)
        if (
            last
            and names_again
            and place.object == last.object
            and not (self.after_then and place != place_of(last))
        ):
            attributes = tuple(dict.fromkeys(last.attributes + place.attributes))
            relations = tuple(dict.fromkeys(last.relations + place.relations))
            place, task = changed(place, attributes=attributes, relations=relations), last.task or task
            self.steps.pop()
        elif last and place.object and not last.object and self._lies_in(place, last, nearby):
            place = _within(place, place_of(self.steps.pop()))
        elif last and place.object and last.object and nearby and not (place.region or place.relations):
            place = related(place, Relation(type="near", anchors=(place_of(last),)))
        self.steps.append(Step(**dict(place), task=task))
        self.topic, self.after_then = place, False

    def retract(self, place: Description | None = None) -> None:
        """Takes back the last step, or every visit to `place`."""
        self.steps = [step for step in self.steps if place_of(step) != place] if place else self.steps[:-1]

    def query(self) -> Query:
        steps = self.steps or [
            Step(**dict(via.place)) for via in self.constraints if via.type == "via" and via.place
        ]
        return Query(
            status="ok" if steps else "not_navigation",
            steps=tuple(steps),
            constraints=tuple(self.constraints),
        )

    def _lies_in(self, thing: Description, room: Step, nearby: bool) -> bool:
        """Whether "go to the room and ... the thing" is one errand, and not two visits."""
        if thing.region not in (None, room.region) or room.task:
            return False
        entry, kind = (
            vocabulary().object_named(thing.object or ""),
            vocabulary().room_named(room.region or ""),
        )
        belongs_elsewhere = (
            entry and kind and kind.label not in entry.rooms and max(entry.rooms.values(), default=0) > 3
        )
        return nearby or not (self.after_then or belongs_elsewhere)


def _within(thing: Description, room: Description) -> Description:
    if room.attributes or room.relations:
        return related(thing, Relation(type="inside", anchors=(room,)))
    region = thing.region if room.region == ANY_ROOM else room.region
    return changed(thing, region=region, floor=room.floor if thing.floor is None else thing.floor)
