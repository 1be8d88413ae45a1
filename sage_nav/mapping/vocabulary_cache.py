"""Run this module after a change to the vocabulary, to renew the text embeddings that ship."""

import numpy as np

from sage_nav.language import vocabulary
from sage_nav.semantics.encoder import SHIPPED_TEXTS, Encoder
from sage_nav.settings import Settings

if __name__ == "__main__":
    phrases = vocabulary().phrases()
    SHIPPED_TEXTS.unlink(missing_ok=True)  # or the encoder would answer from it
    texts = Encoder(Settings().encoder).embed_texts(phrases).astype(np.float16)
    np.savez_compressed(SHIPPED_TEXTS, phrases=np.array(phrases), texts=texts)
