"""What the robot says about places."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from sage_nav.language import Description, Step
from sage_nav.scene import Region, SceneMap, SceneObject

_MAX_CHOICES = 4
_SURE_LABEL = 0.7  # a landmark that was named from pixels with less confidence may well mislead


def asked_for(description: Description) -> str:
    """Such as "red chair in the kitchen"."""
    words = " ".join([*description.attributes, description.object or description.region or "such place"])
    where = f" in the {description.region}" if description.object and description.region else ""
    return words + where + (" that fits that description" if description.relations else "")


def name_of(target: SceneObject | Region, scene: SceneMap) -> str:
    """Such as "the chair in the kitchen". The only room of a map goes without saying."""
    room_id = target.region if isinstance(target, SceneObject) and len(scene.regions) > 1 else None
    rooms = (f" in the {region.label}" for region in scene.regions if region.id == room_id)
    return f"the {target.label}{next(rooms, '')}"


def which_one(rivals: Sequence[SceneObject | Region], scene: SceneMap) -> str:
    """A question that tells the rivals apart: by room, or else by floor, by colour or by a neighbour."""
    names = [name_of(rival, scene) for rival in rivals]
    for detail in (_with_floor, _with_color, _with_landmark):
        detailed = [detail(name, rival, scene) for name, rival in zip(names, rivals, strict=True)]
        tells_apart = Counter(name for name, _ in set(zip(names, detailed, strict=True)))
        names = [new if tells_apart[old] > 1 else old for old, new in zip(names, detailed, strict=True)]
    listed = [name if count == 1 else f"{name} ({count} of them)" for name, count in Counter(names).items()]
    if len(listed) > _MAX_CHOICES:
        listed[_MAX_CHOICES:] = ["another"]
    return f"Which do you mean: {' or '.join(listed)}?"


def _with_floor(name: str, target: SceneObject | Region, scene: SceneMap) -> str:
    return f"{name} on floor {target.floor}"


def _with_color(name: str, target: SceneObject | Region, scene: SceneMap) -> str:
    looks = target.attributes[:1] if isinstance(target, SceneObject) else ()
    return " ".join(["the", *looks, name.removeprefix("the ")])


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


def setting_off(names: Sequence[str], steps: Sequence[Step]) -> str:
    tasks = dict.fromkeys(step.task for step in steps if step.task)
    limit = f" I only drive: I cannot {' or '.join(tasks)} anything." if tasks else ""
    return f"Going to {', then to '.join(names)}.{limit}"
