"""What the robot says about places."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from sage_nav.language import Description, Step
from sage_nav.navigator.legs import Leg, Pause, Shift, Visit
from sage_nav.scene import Region, SceneMap, SceneObject, shape_of

_MAX_CHOICES = 4
_MAX_ITEMS = 12
_FETCHES = ("bring", "fetch", "get", "retrieve")
_SURE_LABEL = 0.7  # a landmark that was named from pixels with less confidence may well mislead


def asked_for(description: Description) -> str:
    """Such as "red chair in the kitchen"."""
    words = " ".join([*description.attributes, description.object or description.region or "such place"])
    where = f" in the {description.region}" if description.object and description.region else ""
    is_narrowed = not all(relation.loose for relation in description.relations)
    return words + where + " that fits that description" * is_narrowed


def name_of(target: SceneObject | Region, scene: SceneMap) -> str:
    """Such as "the chair in the kitchen". The only room of a map goes without saying."""
    if target.names:
        return target.names[-1]
    room_id = target.region if isinstance(target, SceneObject) and len(scene.regions) > 1 else None
    rooms = (f" in the {region.label}" for region in scene.regions if region.id == room_id)
    return f"the {target.label}{next(rooms, '')}"


def which_one(rivals: Sequence[SceneObject | Region], scene: SceneMap) -> str:
    """A question that tells the rivals apart: by room, or else by floor, by colour or by a neighbour."""
    names = [name_of(rival, scene) for rival in rivals]
    if len(names) == 1:
        return f"Do you mean {names[0]}?"
    for detail in (_with_floor, _with_color, _with_landmark):
        detailed = [detail(name, rival, scene) for name, rival in zip(names, rivals, strict=True)]
        tells_apart = Counter(name for name, _ in set(zip(names, detailed, strict=True)))
        names = [new if tells_apart[old] > 1 else old for old, new in zip(names, detailed, strict=True)]
    offers = [name if count == 1 else f"{name} ({count} of them)" for name, count in Counter(names).items()]
    if len(offers) > _MAX_CHOICES:
        offers[_MAX_CHOICES:] = ["another"]
    hint = " You can say: the nearest." * (len(set(names)) < len(names))
    return f"Which do you mean: {' or '.join(offers)}?{hint}"


def _with_floor(name: str, target: SceneObject | Region, scene: SceneMap) -> str:
    return f"{name} on floor {target.floor}"


def _with_color(name: str, target: SceneObject | Region, scene: SceneMap) -> str:
    looks = target.attributes[:1] if isinstance(target, SceneObject) else ()
    return name if target.names else " ".join(["the", *looks, name.removeprefix("the ")])


def _with_landmark(name: str, target: SceneObject | Region, scene: SceneMap) -> str:
    """Adds the nearest thing in the same room that is the only one of its kind."""
    counts = Counter(thing.label for thing in scene.objects)
    if isinstance(target, SceneObject):
        link, room_id, point = "near", target.region, target.center[:2]
    else:
        link, room_id, point = "with", target.id, target.polygon[0]
    landmarks = [t for t in scene.objects if t.region == room_id and counts[t.label] == 1 and t is not target]
    landmarks = [t for t in landmarks if t.confidence is None or t.confidence >= _SURE_LABEL]
    nearest = min(landmarks, key=lambda thing: math.dist(thing.center[:2], point), default=None)
    return f"{name} {link} the {nearest.label}" if nearest else name


def none_known(description: Description) -> str:
    if description.need:
        return f"I know of nothing here for that, such as a {description.object or description.region}."
    return f"I know of no {asked_for(description)}."


def listed(names: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def where_is(things: Sequence[SceneObject | Region], count: int, scene: SceneMap) -> str:
    """`things` are the first of `count` that fit the words."""
    rooms = {part.id: region.label for region in scene.regions for part in (region, *region.zones)}
    places = []
    for thing in things[:_MAX_CHOICES]:
        room = rooms.get(thing.region or "") if isinstance(thing, SceneObject) else None
        parts = [f"in the {room}"] if room else []
        parts += [f"on floor {thing.floor}"] * (len(scene.floors) > 1)
        parts += filter(
            None,
            [
                _with_landmark("", thing, scene).strip()
                if isinstance(thing, SceneObject)
                else _beside(thing, scene)
            ],
        )
        x, y = shape_of(thing).centroid.coords[0]
        places.append(", ".join(parts) or f"at {x:.1f}, {y:.1f}")
    if count == 1:
        name = things[0].names[-1] if things[0].names else f"the {things[0].label}"
        return f"{capital(name)} is {places[0]}."
    return f"I know {count}: one {'; one '.join(places)}{'; and more' * (count > _MAX_CHOICES)}."


def _beside(region: Region, scene: SceneMap) -> str:
    """The room that a zone is part of, or those that a room opens to."""
    if whole := next((room for room in scene.regions if region in room.zones), None):
        return f"in the {whole.label}"
    joined = scene.graph.adj.get(region.id, ())
    neighbours = dict.fromkeys(f"the {room.label}" for room in scene.regions if room.id in joined)
    return f"next to {listed([*neighbours][:_MAX_CHOICES])}" if neighbours else ""


def contents(holder: SceneObject | Region, labels: Counter[str], scene: SceneMap) -> str:
    where = f"{'in' if isinstance(holder, Region) else 'on or in'} {name_of(holder, scene)}"
    if not labels:
        return f"I know of nothing {where}."
    items = [label if count == 1 else f"{label} ({count})" for label, count in labels.most_common(_MAX_ITEMS)]
    more = [f"{len(labels) - _MAX_ITEMS} more"] * (len(labels) > _MAX_ITEMS)
    return f"{capital(where)}: {listed(items + more)}."


def blocked(passages: Sequence[tuple[str, str]], scene: SceneMap) -> str:
    labels = {region.id: region.label for region in scene.regions}
    ways = [f"between the {labels[a]} and the {labels[b]}" for a, b in passages[:_MAX_CHOICES]]
    return f"The way {listed(ways)} is blocked" if ways else "Something is in my way"


def setting_off(legs: Sequence[Leg], steps: Sequence[Step]) -> str:
    """Such as "Going to the desk, then to the bed", with what of the instruction the robot cannot do."""
    parts: list[str] = []
    for aim, group in groupby(legs, key=lambda leg: leg.aim):
        name, goes_on = next(group).name, bool(parts) and parts[-1].startswith(("to ", "by ", "going "))
        if isinstance(aim, Shift | Pause):
            parts.append(f"I will {'wait ' * isinstance(aim, Pause)}{name}")
        else:
            way = "by way of" if isinstance(aim, Visit) and aim.passing else "to"
            parts.append(f"{'' if goes_on else 'going '}{way} {name}".replace("to home", "home"))
    tasks = dict.fromkeys(step.task for step in steps if step.task)
    limit = f" I only drive, and cannot grasp: I cannot {' or '.join(tasks)} anything." if tasks else ""
    way_back = ' I will wait there until you say "go back".' * any(s.task in _FETCHES for s in steps[-1:])
    return f"{capital(', then '.join(parts))}.{limit}{way_back}"


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]
