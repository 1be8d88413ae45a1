import numpy as np
import pytest

from sage_nav.errors import BadInput
from sage_nav.grounding.appearance import Appearance
from sage_nav.language import use_vocabulary, vocabulary
from sage_nav.mapping.things.relabelling import relabel
from sage_nav.scene import Embeddings, SceneMap, SceneObject
from sage_nav.semantics import Encoder
from sage_nav.settings import Settings

PHRASES = (*vocabulary().phrases(), "glove box")
AXES = dict(zip(PHRASES, np.eye(len(PHRASES) + 1, dtype=np.float32), strict=False))


def look(cosines):
    row = sum(cosine * AXES[phrase] for phrase, cosine in cosines.items())
    row[-1] = np.sqrt(1 - row @ row)
    return row


@pytest.fixture
def scene():
    box = {"center": (0, 0, 1), "size": (0.8, 0.5, 0.5)}
    objects = (
        SceneObject(id="aquarium_1", label="aquarium", confidence=0.6, names=("Big Bertha",), **box),
        SceneObject(id="tank", label="tank", **box),
        SceneObject(id="microwave_1", label="microwave", confidence=0.9, **box),
    )
    looks = np.array([look({"aquarium": 0.11, "glove box": 0.15})] * 2 + [look({"microwave": 0.14})])
    texts = np.array([AXES[phrase] for phrase in PHRASES[:-1]])
    yield SceneMap(
        objects, embeddings=Embeddings("no-such-model", looks, PHRASES[:-1], texts, texts.T[:, :32])
    )
    use_vocabulary(None)


def test_a_user_s_word_labels_what_looks_like_it_and_can_be_taken_back(scene, tmp_path, monkeypatch):
    (tmp_path / "words.yaml").write_text("objects:\n  glove box: {}\n")
    settings = Settings(vocabulary=tmp_path / "words.yaml")
    with monkeypatch.context() as model:
        model.setattr(Encoder, "embed_texts", lambda _, phrases: np.array([AXES[each] for each in phrases]))
        taught = relabel(scene, settings)
    assert [item.label for item in taught.objects] == ["glove box", "tank", "microwave"]
    assert (taught.objects[0].id, taught.objects[0].names) == ("aquarium_1", ("Big Bertha",))
    assert taught.objects[1:] == scene.objects[1:]
    assert (Appearance(taught, settings).match("glove box") > 0.5).tolist() == [True, True, False]
    assert [item.label for item in relabel(taught, Settings()).objects] == ["aquarium", "tank", "microwave"]


def test_the_same_words_change_nothing_and_need_no_model(scene):
    assert relabel(scene, Settings()).objects == scene.objects


def test_a_map_without_embeddings_is_refused():
    with pytest.raises(BadInput, match="no embeddings"):
        relabel(SceneMap(), Settings())
