"""Names a map's objects anew, from the embeddings that it stores."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry.groups import unit
from sage_nav.grounding.classes import Classes, object_extents_m
from sage_nav.language import use_vocabulary, vocabulary
from sage_nav.scene import SceneMap
from sage_nav.semantics import encoder_of_map
from sage_nav.settings import Settings


def relabel(scene: SceneMap, settings: Settings) -> SceneMap:
    """The map under the vocabulary of the settings, whose words it then answers without the model.

    Only labels that were found from pixels change: to a word that the map did not know, or away from one that
    is gone. The build chose among the other words with more evidence than the map keeps. Ids and names stay.
    """
    stored = scene.embeddings
    if stored is None:
        raise BadInput("this map holds no embeddings, so its objects cannot be relabelled by their looks")
    use_vocabulary(settings.vocabulary)
    phrases = vocabulary().phrases()
    encoder = encoder_of_map(stored.encoder, settings, dict(zip(stored.phrases, stored.texts, strict=True)))
    classes = Classes(vocabulary().objects, encoder.embed_texts)
    logits = classes.logits_of_wholes(unit(stored.objects.astype(np.float32)), object_extents_m(scene))

    objects = list(scene.objects)
    for row, (best, confidence) in enumerate(zip(*classes.best_things(logits), strict=True)):
        item, label = objects[row], classes.labels[best]
        is_by_look = item.confidence is not None and stored.objects[row].any()
        if is_by_look and (label not in stored.phrases or item.label not in phrases):
            objects[row] = item.model_copy(update={"label": label, "confidence": round(float(confidence), 3)})
    embeddings = replace(stored, phrases=phrases, texts=encoder.embed_texts(phrases))
    return replace(scene, objects=tuple(objects), embeddings=embeddings)
