import pytest

from sage_nav.language.builtin import BuiltinParser


def _brief(place):
    """As in "red chair @kitchen near(window)"."""
    words = [
        *(["any"] if place.any else []),
        *place.attributes,
        f"<{place.need}>" if place.need else place.object,
    ]
    words += [place.region and f"@{place.region}", place.floor is not None and f"^{place.floor}"]
    for relation in place.relations:
        name = (
            "~" * relation.loose
            + "!" * relation.negated
            + relation.type
            + (str(relation.rank) if relation.rank > 1 else "")
        )
        words.append(f"{name}({', '.join(map(_brief, relation.anchors))})")
    return " ".join(filter(None, words))


@pytest.fixture(scope="session")
def brief():
    return _brief


@pytest.fixture(scope="session")
def steps_of():
    parse = BuiltinParser().parse
    return lambda text: "; ".join(
        _brief(step) if step.action == "go" else step.action for step in parse(text).steps
    )
