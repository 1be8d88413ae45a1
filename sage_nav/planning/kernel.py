"""How the planner's inner loops are compiled."""

from numba import njit

# With no checks for division by zero, Numba can drop the reference counting of arrays passed between kernels.
kernel = njit(cache=True, error_model="numpy")
