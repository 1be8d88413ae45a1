"""What the robot says about places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from sage_nav.language import Description, Step
from sage_nav.scene import Region, SceneMap, SceneObject

_MAX_CHOICES = 4


def asked_for(description: Description) -> str:
    """Such as "red chair in the kitchen"."""
    words = " ".join([*description.attributes, description.object or description.region or "such place"])
    where = f" in the {description.region}" if description.object and description.region else ""
    return words + where + (" that fits that description" if description.relations else "")


def name_of(target: SceneObject | Region, scene: SceneMap) -> str:
    """Such as "the chair in the kitchen"."""
    room_id = target.region if isinstance(target, SceneObject) else None
    rooms = (f" in the {region.label}" for region in scene.regions if region.id == room_id)
    return f"the {target.label}{next(rooms, '')}"


def which_one(rivals: Sequence[SceneObject | Region], scene: SceneMap) -> str:
    """A question that lists the rivals by their rooms, and by colour where rooms do not tell them apart."""
    names = [name_of(rival, scene) for rival in rivals]
    shared = Counter(names)
    choices = Counter(
        name.replace("the", f"the {rival.attributes[0]}", 1)
        if shared[name] > 1 and isinstance(rival, SceneObject) and rival.attributes
        else name
        for name, rival in zip(names, rivals, strict=True)
    )
    listed = [name if count == 1 else f"{name} ({count} of them)" for name, count in choices.items()]
    if len(listed) > _MAX_CHOICES:
        listed[_MAX_CHOICES:] = ["another"]
    return f"Which do you mean: {' or '.join(listed)}?"


def setting_off(names: Sequence[str], steps: Sequence[Step]) -> str:
    tasks = dict.fromkeys(step.task for step in steps if step.task)
    limit = f" I only drive: I cannot {' or '.join(tasks)} anything." if tasks else ""
    return f"Going to {', then to '.join(names)}.{limit}"
