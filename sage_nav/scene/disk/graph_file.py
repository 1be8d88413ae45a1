"""`graph.json`: objects, regions and edges in networkx's node-link form, with doors and stairways."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import networkx as nx
from pydantic import Field, NonNegativeFloat

from sage_nav.errors import BadInput
from sage_nav.scene.edits import Edit
from sage_nav.scene.passages import Door, Stairway
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import Point2, Region, SceneObject
from sage_nav.userfiles import StrictModel, read_bytes

MAX_GRAPH_BYTES = 2**28


class _ObjectNode(StrictModel):
    id: str
    object: SceneObject


class _RegionNode(StrictModel):
    id: str
    region: Region


@dataclass(slots=True)  # a model would take several times the memory and time, for each of very many
class _Edge:
    source: str
    target: str
    kind: Literal["adjacent", "stairway", "contains", "traversable"]
    length_m: NonNegativeFloat | None = None
    via: Point2 | None = None

    def __post_init__(self) -> None:
        if (self.kind != "contains" and self.length_m is None) or (self.kind == "adjacent" and not self.via):
            raise ValueError(f"an edge of the kind {self.kind} lacks a field")

    def attributes(self) -> dict[str, object]:
        length = {} if self.length_m is None else {"length_m": self.length_m}
        return {"kind": self.kind, **length, "via": self.via} if self.via else {"kind": self.kind, **length}


class _Whole(StrictModel):
    """Empty in format 1."""

    doors: tuple[Door, ...] = ()
    stairways: tuple[Stairway, ...] = ()
    edits: tuple[Edit, ...] = ()


class _NodeLink(StrictModel):
    directed: Literal[False] = False
    multigraph: Literal[False] = False
    graph: _Whole = _Whole()
    nodes: list[Annotated[_ObjectNode | _RegionNode, Field(union_mode="left_to_right")]]
    edges: list[_Edge]


def write_graph(path: Path, scene: SceneMap) -> None:
    document = _NodeLink(
        graph=_Whole(doors=scene.doors, stairways=scene.stairways, edits=scene.edits),
        nodes=[
            *(_ObjectNode(id=item.id, object=item) for item in scene.objects),
            *(_RegionNode(id=region.id, region=region) for region in scene.regions),
        ],
        edges=[_Edge(source=a, target=b, **data) for a, b, data in scene.graph.edges(data=True)],
    )
    path.write_text(document.model_dump_json(exclude_none=True), encoding="utf-8")


def read_graph(path: Path) -> SceneMap:
    """A map with all that the file holds, and no more."""
    document = _NodeLink.model_validate_json(read_bytes(path, MAX_GRAPH_BYTES))
    objects = tuple(node.object for node in document.nodes if isinstance(node, _ObjectNode))
    regions = tuple(node.region for node in document.nodes if isinstance(node, _RegionNode))
    graph = nx.Graph()
    graph.add_nodes_from([item.id for item in objects] + [region.id for region in regions])
    graph.add_edges_from((edge.source, edge.target, edge.attributes()) for edge in document.edges)
    if len(graph) != len(document.nodes):
        raise BadInput(f"{path}: an id is used twice, or an edge names a node that is not there")
    return SceneMap(objects, regions, graph=graph, **dict(document.graph))
