"""The steps that the clauses of an instruction add up to, and what "it" and "there" refer to."""

from __future__ import annotations

from dataclasses import dataclass, field

from sage_nav.language.descriptions import (
    IT,
    THIS_ROOM,
    Place,
    as_anchor,
    changed,
    completed,
    converse,
    excluding,
    place_of,
    related,
    relation_to_it,
    same_noun,
)
from sage_nav.language.grammar import Cursor
from sage_nav.language.lexicon import vocabulary
from sage_nav.language.query import ANY_ROOM, ANY_THING, Aside, Constraint, Description, Query, Relation, Step

_MAX_HINTS = 4
_NOT_KEPT = "I remember a name, a home or a keep-out only if it is said by itself"


@dataclass
class Itinerary:
    steps: list[Step] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    aside: Aside | None = None
    topic: Description | None = None  # the place last spoken of
    mentions: list[Description] = field(default_factory=list)  # places spoken of, and not yet goals
    hints: list[Relation] = field(default_factory=list)  # whereabouts that were said in passing
    setting: Description = field(default_factory=Description)  # said before its noun: "in the bathroom, ..."
    excluded: Description | None = None  # said before what is meant: "not the red chair, the other one"
    held: Description | None = None  # taken, which asks for travel only if it is then put somewhere
    handed: Description | None = None  # given to the robot, and so not to be fetched: "here is a parcel"
    wish: Description | None = None  # what the speaker wants, and so the goal unless an order follows
    errand: Description | None = None  # of "go and ...", should the rest give no goal
    postponed: list[Step] = field(default_factory=list)  # "before you go to the sofa, ..."
    topic_is_lying_about: bool = False  # then "there" is where it lies: "my keys are on the desk"
    after_then: bool = False  # the next goal is a visit of its own
    is_landmark: bool = False  # the last goal was only pointed out, and yields to an order
    told_to_go: bool = False  # even if not where to: "go and open the door"
    has_chore: bool = False  # something was asked that is no travel: "I am hot, open the window"
    speaker_acts: bool = False  # in this clause: "I want to watch TV"
    nouns_are_goals: bool = True  # until a remark: "I bought a lamp, a rug" sends nobody to the rug
    corrected_at: int = 0  # the first word after the last correction
    _uncorrected: list[Step | Constraint] | None = None  # what it left

    @property
    def last_goal(self) -> Step | None:
        return self.steps[-1] if self.steps and self.steps[-1].action == "go" else None

    @property
    def there(self) -> Description | None:
        if self.topic is None or not self.topic_is_lying_about:
            return self.topic
        holders = [
            each.anchors[0] for each in self.topic.relations if each.type in ("on", "inside") and each.anchors
        ]
        if holders:
            return changed(holders[0], region=holders[0].region or self.topic.region)
        return Description(region=self.topic.region) if self.topic.region else self.topic

    def mention(self, place: Description, *, lying_about: bool = False) -> None:
        """Makes this the topic. "A lamp stands next to it" tells more about the old topic too."""
        relation, old = relation_to_it(place), self.topic
        mentioned = self._in_context(place)
        if relation and old:
            self.refine(related(old, converse(relation, place)))
        self.mentions.append(mentioned)
        self.topic, self.topic_is_lying_about = mentioned, lying_about

    def refine(self, place: Description) -> None:
        """Replaces the topic by a fuller description of it, in the steps too."""
        old, place = (
            self.topic,
            changed(place, relations=tuple(r for r in place.relations if IT not in r.anchors)),
        )
        self.steps = [changed(step, **dict(place)) if place_of(step) == old else step for step in self.steps]
        self.mentions = [place if mention == old else mention for mention in self.mentions]
        self.wish = place if self.wish == old else self.wish
        self.topic = place

    def go(self, place: Description, task: str | None = None, *, nearby: bool = False) -> None:
        """Adds a goal. A `nearby` one is looked for where the last step ends."""
        if self.last_goal and self.last_goal.need and not (self.last_goal.task or self.after_then or nearby):
            self.steps.pop()  # "I am looking for something to read. Go to the shelf."
        if self.last_goal and self.is_landmark:
            self.mentions.append(place_of(self.steps.pop()))
        last, self.is_landmark = self.last_goal, False
        refers_back = place == self.topic or (place.object == ANY_THING and not self.after_then)
        place = self._as_mentioned(self._in_context(place))
        if last and refers_back and (place.object, place.region or last.region) == (last.object, last.region):
            place, task = completed(place, self.steps.pop()), last.task or task
        elif last and place.object and not last.object and self._is_one_errand(last, place, nearby):
            place = _within(place, place_of(self.steps.pop()))
        elif last and place.object and last.object and nearby and not (place.region or place.relations):
            place = related(place, Relation(type="near", anchors=(as_anchor(last),), loose=True))
        self.steps.append(Step(**dict(place), task=task))
        self.topic, self.after_then, self.topic_is_lying_about = place, False, False

    def withdraw(self, place: Description) -> None:
        kept = [step for step in self.steps if place_of(step) != place]
        self.told_to_go &= kept == self.steps
        self.steps, self.excluded = kept, place
        self.wish, self.errand = (None if goal == place else goal for goal in (self.wish, self.errand))

    def take_back(self, at: int) -> None:
        """The last step, for a correction that ends before that word. Several in a row take back one step."""
        if self._travel != self._uncorrected:
            del self.steps[-1:]
        self.wish = self.errand = None
        self.corrected_at, self._uncorrected = at, self._travel

    def drop_route(self) -> None:
        """The via that was said last, if it leads to the last step."""
        vias = [limit for limit in self.constraints if limit.type == "via"]
        if vias and (vias[-1].step or 0) >= len(self.steps) - 1:
            self.constraints.remove(vias[-1])
            self.hints = [hint for hint in self.hints if hint.anchors != (vias[-1].place,)]

    def call_off(self, at: int) -> None:
        """All that was asked before that word, even what would be a goal only for want of another."""
        self.steps, self.postponed, self.hints, self.topic, self.told_to_go = [], [], [], None, False
        self.constraints = [limit for limit in self.constraints if limit.type != "via"]
        self.take_back(at)

    @property
    def ends_in_a_retraction(self) -> bool:
        """Whether nothing took the place of what was taken back."""
        return self._travel == self._uncorrected and not (self.wish or self.errand)

    @property
    def _travel(self) -> list[Step | Constraint]:
        return [*self.steps, *(limit for limit in self.constraints if limit.type == "via")]

    def query(self) -> Query:
        steps = [*self.steps, *self.postponed]
        steps += self._implied_steps() if all(step.action != "go" for step in steps) else ()
        goals = [
            index for index, step in enumerate(steps) if step.action in ("go", "go_home", "go_back", "come")
        ]
        if len(goals) == 1:
            steps[goals[0]] = self._with_hints(steps[goals[0]])
        constraints = tuple(dict.fromkeys(_on_a_way(limit, goals) for limit in self.constraints))
        if steps:
            is_for_good = any({"never", "ever"} & {*limit.text.split()} for limit in constraints)
            notice = _NOT_KEPT if is_for_good or (self.aside and self.aside.is_lesson) else None
            return Query(status="ok", steps=tuple(steps), constraints=constraints, notice=notice)
        aside = self._aside_under(constraints)
        topic = self._with_hints(self.mentions[0]) if self.mentions else None
        return Query(status="not_navigation", constraints=constraints, aside=aside, topic=topic)

    def _aside_under(self, constraints: tuple[Constraint, ...]) -> Aside | None:
        """The robot cannot tell when a time or a condition holds: it keeps out always, and lifts none."""
        firm = [limit for limit in constraints if limit.type not in ("time", "condition")]
        barred = [limit.place for limit in firm if limit.type == "avoid" and limit.place]
        if barred and all(Cursor(limit.text.split()).sees("bars") for limit in firm):
            return _keep_out(barred)
        return (
            None if self.aside and self.aside.type == "allow" and len(firm) < len(constraints) else self.aside
        )

    def _implied_steps(self) -> list[Step]:
        """With no other goal, "go through the door" has the door as its goal, and a wish what it wants."""
        returns = any(step.action in ("go_home", "go_back", "come") for step in self.steps)
        places = [
            limit.place
            for limit in self.constraints
            if limit.type == "via" and self.told_to_go and not returns
        ]
        if places:
            self.constraints = [limit for limit in self.constraints if limit.type != "via"]
        elif self.errand:
            return [Step(**dict(self.errand), task="check")]
        elif not (self.steps or self.has_chore or self.aside or self.constraints):
            places = [self.wish]
        return [Step(**dict(place)) for place in places if place]

    def _in_context(self, place: Description) -> Description:
        """Completed with what was said before it."""
        setting, self.setting = self.setting, Description()
        earlier = self.excluded or self.topic
        if place.object == ANY_THING and earlier and earlier is self.excluded:
            place = changed(
                place, object=earlier.object, region=place.region if earlier.object else earlier.region
            )
        elif place.object == ANY_THING and earlier:
            place = changed(place, object=earlier.object, region=place.region or earlier.region)
        place = completed(place, setting)
        relations = [self._resolved(each) for each in place.relations if self.topic or IT not in each.anchors]
        place = related(changed(place, relations=()), *relations)
        if self.excluded and same_noun(place, self.excluded):
            place, self.excluded = excluding(place, self.excluded), None
        return place

    def _as_mentioned(self, place: Description) -> Description:
        """With what earlier remarks said of it: "The milk is on a counter. Go to that counter"."""
        for mention in reversed(self.mentions):
            if same_noun(place, mention) and not self.excluded:
                self.mentions.remove(mention)
                tells_apart = any(not each.loose for each in place.relations) or place.attributes
                if not tells_apart:
                    return completed(place, mention)
                shared = [
                    each.model_copy(update={"loose": True})
                    for each in mention.relations
                    if each not in place.relations
                ]
                return related(changed(place, region=place.region or mention.region), *shared)
            for relation in mention.relations:
                if relation.anchors and same_noun(place, relation.anchors[0]) and not place.relations:
                    loosely = converse(relation, mention).model_copy(update={"loose": True})
                    return related(completed(place, relation.anchors[0]), loosely)
        return place

    def _with_hints(self, place: Place) -> Place:
        hints = [hint for hint in self.hints if hint not in place.relations and IT not in hint.anchors]
        hints = [hint for hint in hints if not any(same_noun(place, anchor) for anchor in hint.anchors)]
        loose = [hint.model_copy(update={"loose": True}) for hint in hints[-_MAX_HINTS:]]
        return related(place, *loose) if place.object else place

    def _resolved(self, relation: Relation) -> Relation:
        anchors = tuple(
            as_anchor(self.topic) if self.topic and anchor == IT else anchor for anchor in relation.anchors
        )
        return relation.model_copy(update={"anchors": anchors})

    def _is_one_errand(self, room: Step, thing: Description, nearby: bool) -> bool:
        """Whether "go to the room and ... the thing" means the thing in that room, and not two visits."""
        if thing.region not in (None, room.region) or room.task:
            return False
        return nearby or not (self.after_then or _belongs_elsewhere(thing.object or "", room.region or ""))


def _keep_out(places: list[Description]) -> Aside:
    return Aside(type="keep_out", place=None if places[0] == THIS_ROOM else places[0], also=tuple(places[1:]))


def _on_a_way(limit: Constraint, goals: list[int]) -> Constraint:
    """A via lies on the way to the first goal from where it was said, or else to the last."""
    if limit.type != "via":
        return limit
    step = next((goal for goal in goals if goal >= (limit.step or 0)), goals[-1] if goals else None)
    return limit.model_copy(update={"step": step})


def _belongs_elsewhere(thing: str, room: str) -> bool:
    entry, kind = vocabulary().object_named(thing), vocabulary().room_named(room)
    return bool(entry and kind and kind.label not in entry.rooms and max(entry.rooms.values(), default=0) > 3)


def _within(thing: Description, room: Description) -> Description:
    if room.attributes or room.relations:
        thing = related(thing, Relation(type="inside", anchors=(room,)))
    region = thing.region if room.region == ANY_ROOM else room.region
    return changed(thing, region=region, floor=room.floor if thing.floor is None else thing.floor)
