"""The steps that the clauses of an instruction add up to, and what "it" and "there" refer to."""

from __future__ import annotations

from dataclasses import dataclass, field

from sage_nav.language.descriptions import IT, changed, related
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.query import ANY_ROOM, ANY_THING, Constraint, Description, Query, Relation, Step


@dataclass
class Itinerary:
    steps: list[Step] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    topic: Description | None = None  # the place last spoken of
    setting: Description = field(default_factory=Description)  # said before its noun: "in the bathroom, ..."
    held: Description | None = None  # taken, which asks for travel only if it is then put somewhere
    after_then: bool = False  # the next goal is a visit of its own
    is_landmark: bool = False  # the last goal was only pointed out, and yields to an order
    told_to_go: bool = False  # even if not where to: "go and open the door"
    nouns_are_goals: bool = True  # until a remark: "I bought a lamp, a rug" sends nobody to the rug

    @property
    def last_goal(self) -> Step | None:
        return self.steps[-1] if self.steps and self.steps[-1].action == "go" else None

    def mention(self, place: Description) -> Description:
        """Makes this the topic, completed with what was said before it."""
        setting, self.setting = self.setting, Description()
        if place.object == ANY_THING and self.topic:
            place = changed(place, object=self.topic.object, region=place.region or self.topic.region)
        relations = [
            self._resolved(relation)
            for relation in place.relations
            if self.topic or IT not in relation.anchors
        ]
        place = related(changed(place, relations=()), *relations)
        floor = setting.floor if place.floor is None else place.floor
        self.topic = related(
            changed(place, region=place.region or setting.region, floor=floor), *setting.relations
        )
        return self.topic

    def refine(self, place: Description) -> None:
        """Replaces the topic by a fuller description of it, in the steps too."""
        self.steps = [
            changed(step, **dict(place)) if _place_of(step) == self.topic else step for step in self.steps
        ]
        self.topic = place

    def go(self, place: Description, task: str | None = None, *, nearby: bool = False) -> None:
        """Adds a goal. A `nearby` one is looked for where the last step ends."""
        if self.last_goal and self.is_landmark:
            self.steps.pop()
        last, self.is_landmark = self.last_goal, False
        refers_back = place == self.topic or (place.object == ANY_THING and not self.after_then)
        place = self.mention(place)
        if last and refers_back and (place.object, place.region) == (last.object, last.region):
            place, task = _merged(_place_of(self.steps.pop()), place), last.task or task
        elif last and place.object and not last.object and self._is_one_errand(last, place, nearby):
            place = _within(place, _place_of(self.steps.pop()))
        elif last and place.object and last.object and nearby and not (place.region or place.relations):
            place = related(place, Relation(type="near", anchors=(_as_anchor(_place_of(last)),)))
        self.steps.append(Step(**dict(place), task=task))
        self.topic, self.after_then = place, False

    def withdraw(self, place: Description) -> None:
        self.steps = [step for step in self.steps if _place_of(step) != place]

    def query(self) -> Query:
        """With no other goal, "go through the door" has the door as its goal."""
        passed = [limit.place for limit in self.constraints if limit.type == "via" and self.told_to_go]
        steps = tuple(self.steps or (Step(**dict(place)) for place in passed if place))
        constraints = tuple(dict.fromkeys(self.constraints))
        return Query(status="ok" if steps else "not_navigation", steps=steps, constraints=constraints)

    def _resolved(self, relation: Relation) -> Relation:
        anchors = tuple(
            _as_anchor(self.topic) if self.topic and anchor == IT else anchor for anchor in relation.anchors
        )
        return relation.model_copy(update={"anchors": anchors})

    def _is_one_errand(self, room: Step, thing: Description, nearby: bool) -> bool:
        """Whether "go to the room and ... the thing" means the thing in that room, and not two visits."""
        if thing.region not in (None, room.region) or room.task:
            return False
        return nearby or not (self.after_then or _belongs_elsewhere(thing.object or "", room.region or ""))


def _place_of(step: Step) -> Description:
    return Description(**{name: getattr(step, name) for name in Description.model_fields})


def _as_anchor(place: Description) -> Description:
    """Without anchors of anchors, so that a chain of "next to it" does not grow without end."""
    shallow = [relation for relation in place.relations if not any(a.relations for a in relation.anchors)]
    return changed(place, relations=tuple(shallow))


def _merged(first: Description, second: Description) -> Description:
    attributes = tuple(dict.fromkeys(first.attributes + second.attributes))
    relations = tuple(dict.fromkeys(first.relations + second.relations))
    return changed(second, attributes=attributes, relations=relations)


def _belongs_elsewhere(thing: str, room: str) -> bool:
    entry, kind = vocabulary().object_named(thing), vocabulary().room_named(room)
    return bool(entry and kind and kind.label not in entry.rooms and max(entry.rooms.values(), default=0) > 3)


def _within(thing: Description, room: Description) -> Description:
    if room.attributes or room.relations:
        return related(thing, Relation(type="inside", anchors=(room,)))
    region = thing.region if room.region == ANY_ROOM else room.region
    return changed(thing, region=region, floor=room.floor if thing.floor is None else thing.floor)
