"""Readers of recordings."""

from sage_nav.capture.agreement import check_agreement, depth_noise_m
from sage_nav.capture.capture import Capture, read_depth, read_image
from sage_nav.capture.folder import read_capture

__all__ = ["Capture", "check_agreement", "depth_noise_m", "read_capture", "read_depth", "read_image"]
