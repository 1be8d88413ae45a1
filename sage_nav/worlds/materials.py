"""The colours and textures of meshes as their loaders give them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from sage_nav.geometry import Array
from sage_nav.worlds.world import PLAIN_COLOR, Surface

MAX_TEXTURE_PX = 1024
Textures = dict[tuple[int, str], Image.Image | None]  # many meshes may share one large image


def surface_of(mesh: Any, textures: Textures) -> Surface:
    surface = Surface(np.array(mesh.vertices, float), np.array(mesh.faces))
    visual = mesh.visual
    if visual.kind in ("vertex", "face"):
        return surface.painted(visual.vertex_colors[:, :3] / 255)
    if visual.kind is None:
        return surface
    material = visual.material
    if hasattr(material, "baseColorFactor"):
        factor, image = material.baseColorFactor, material.baseColorTexture
        tint = np.ones(3) if factor is None else factor[:3] / 255
        if "color" in visual.vertex_attributes:
            colors = np.asarray(visual.vertex_attributes["color"])[:, :3]
            tint = tint * colors / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1)
        surface, mode = surface.painted(tint), "RGBA" if material.alphaMode == "MASK" else "RGB"
    else:
        surface, image, tint, mode = surface.painted(material.diffuse[:3] / 255), material.image, None, "RGB"
    if image is None or visual.uv is None:
        return surface
    if (id(image), mode) not in textures:
        textures[id(image), mode] = decode_texture(lambda: image, mode)
    return textured(surface, textures[id(image), mode], np.array(visual.uv)[:, :2], tint)


def decode_texture(open_image: Callable[[], Image.Image], mode: str) -> Image.Image | None:
    """None for a texture that is missing or broken: its surface keeps a plain colour."""
    try:
        image = open_image()
        if image.format == "EPS":  # Pillow would run it as a program
            return None
        image.thumbnail((MAX_TEXTURE_PX, MAX_TEXTURE_PX))
        image.load()
        return image if image.mode == mode else image.convert(mode)
    except (OSError, Image.DecompressionBombError):
        return None


def textured(surface: Surface, texture: Image.Image | None, uv: Array, tint: Array | None = None) -> Surface:
    if texture is None:
        return surface.painted(PLAIN_COLOR)
    return replace(surface, color=np.ones(3) if tint is None else tint, texture=texture, uv=np.nan_to_num(uv))


def to_srgb(surface: Surface) -> Surface:
    linear = surface.color.clip(0, 1)
    return replace(
        surface, color=np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    )
