"""What a map that is put together anew keeps of the one before it, beyond what `assemble_map` is given."""

from __future__ import annotations

from dataclasses import replace

from sage_nav.mapping.changes.heirs import Heirs
from sage_nav.scene import SceneMap
from sage_nav.scene.assets import SourceMesh


def carried_over(old: SceneMap, new: SceneMap, heirs: Heirs) -> SceneMap:
    """A mesh follows its object's heir. An asset lies in its object's box, and lasts only as long as that."""
    was, now = ({item.id: (item.center, item.yaw) for item in scene.objects} for scene in (old, new))

    def heir_of(object_id: str) -> str:
        return (heirs.get(object_id, object_id) or "") if object_id in was else ""

    def read_meshes() -> tuple[SourceMesh, ...]:
        return tuple(mesh._replace(object_id=heir_of(mesh.object_id)) for mesh in old.meshes)

    assets = tuple(
        replace(asset, object_id=heir_of(asset.object_id))
        for asset in old.assets
        if now.get(heir_of(asset.object_id)) == was[asset.object_id]
    )
    meshes = read_meshes if old.read_meshes else None
    return replace(new, assets=assets, read_meshes=meshes, scale_source=old.scale_source)
