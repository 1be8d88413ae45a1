import numpy as np
import pytest
from scipy import ndimage
from skimage.graph import MCP_Geometric

from sage_nav.planning.search import GridSearch


def cost_of(weights, route):
    along = weights[tuple(route.T)]
    assert np.abs(np.diff(route, axis=0)).max(initial=0) <= 1
    return np.hypot(*np.diff(route, axis=0).T) @ (along[1:] + along[:-1]) / 2


def random_weights(rng, blur):
    noise = ndimage.gaussian_filter(rng.normal(size=rng.integers(30, 150, 2)), blur)
    noise /= noise.std()
    return np.where(noise > 0.4, np.inf, 1 + np.maximum(noise + 0.5, 0))


@pytest.mark.parametrize("seed", range(12))
def test_routes_exist_when_dijkstra_finds_them_and_cost_within_two_percent(seed):
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, blur=seed % 4)
    search, free = GridSearch(weights), np.argwhere(np.isfinite(weights))
    start = rng.choice(free, 1)
    best = MCP_Geometric(weights).find_costs(start)[0]
    for count in [1, 5] * 15:
        goals, extra = rng.choice(free, count, replace=False), rng.uniform(0, 20, count)
        route, optimum = search.route(start, goals, extra), (best[tuple(goals.T)] + extra).min()
        if np.isinf(optimum):
            assert route is None
        else:
            assert (route[0] == start).all()
            (paid,) = extra[(goals == route[-1]).all(axis=1)]
            assert optimum - 1e-6 <= cost_of(weights, route) + paid <= 1.02 * optimum


def test_a_blocked_end_has_no_route():
    search = GridSearch(np.array([[1, np.inf]]))
    assert search.route(np.array([[0, 0]]), np.array([[0, 1]])) is None
    assert search.route(np.array([[0, 1]]), np.array([[0, 1]])) is None


@pytest.mark.parametrize(("preferred", "side"), [([True, False], -1), ([False, True], 1)])
def test_preferred_zones_decide_between_equal_ways(preferred, side):
    weights = np.ones((401, 1000))
    weights[30:-30, 30:-30] = np.inf
    search = GridSearch(weights)
    search.set_zones(lambda cells: cells[:, 0] > 200)
    route = search.route(np.array([[200, 10]]), np.array([[200, 990]]), preferred=np.array(preferred))
    assert np.sign(route[:, 0].mean() - 200) == side
