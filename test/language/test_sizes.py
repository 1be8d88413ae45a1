import math

import numpy as np
import pytest

from sage_nav.language import vocabulary
from sage_nav.language.lexicon import read_data
from sage_nav.language.sizes import UsualSizes


def test_sizes_name_only_known_things_and_each_once():
    data = read_data("sizes")
    sized = [label for group in data["sizes"] for label in group["of"]]
    assert len(sized) == len(set(sized))
    assert set(data["standing"]) <= set(sized) <= {entry.label for entry in vocabulary().objects}


def test_misfits():
    usual = UsualSizes(["light switch", "toilet", "thing of no known size"])
    wall_piece, on_a_counter, on_the_floor = (1.22, 1.0, 1.1), (0.6, 0.95, 1.3), (0.6, 0.0, 0.8)
    assert usual.too_large(np.array(wall_piece)) == pytest.approx([math.log(4), 0.055, 0], abs=0.001)
    raised, standing = usual.incomplete(np.array([on_a_counter, on_the_floor]))
    assert raised[1] > 0.5 and not standing.any()
