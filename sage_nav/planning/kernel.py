"""How the planner's inner loops are compiled."""

from numba import njit

# With no checks for division by zero, Numba can drop the reference counting of arrays passed between kernels.
# Without the interpreter's lock, a replan in a large building does not hold up a node's control loop.
kernel = njit(cache=True, error_model="numpy", nogil=True)
