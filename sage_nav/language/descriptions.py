"""Small operations on descriptions, which are immutable."""

from __future__ import annotations

from typing import Any, TypeVar

from sage_nav.language.lexicon import vocabulary
from sage_nav.language.query import Description, Relation

IT = Description(object="it")  # the anchor of "next to it", until the itinerary tells what that is
Place = TypeVar("Place", bound=Description)


def changed(place: Place, **fields: Any) -> Place:
    return place.model_copy(update=fields)


def with_attributes(place: Place, words: list[str]) -> Place:
    return changed(place, attributes=(*place.attributes, *words))


def related(place: Place, *relations: Relation) -> Place:
    """With more relations. A thing is in the room of what it stands by."""
    by_it = [relation for relation in relations if relation.type != "far_from" and not relation.negated]
    rooms = [anchor.region for relation in by_it for anchor in relation.anchors if anchor.object]
    region = place.region or next(filter(None, rooms), None)
    return changed(place, region=region, relations=(*place.relations, *relations))


def is_known(place: Description) -> bool:
    """Whether its noun is a room or a thing of the vocabulary."""
    words = (place.object or "").split()
    return not words or any(vocabulary().is_thing(" ".join(words[start:])) for start in range(len(words)))
