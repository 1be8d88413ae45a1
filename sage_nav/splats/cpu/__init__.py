"""A threaded SIMD rasteriser for the CPU, in Numba."""
