"""Word embeddings from a neural language model, after Zhou et al. (2014), section 2.3.

Only `network` and `training` need torch.
"""

from eti_core.bundle import FEATURE_VERSIONS

MODEL = "embeddings"
VECTORS_FILE = "vectors.txt.gz"
# Covers `vocabulary.normalize`, which decides the row that a word is given.
FEATURE_VERSION = FEATURE_VERSIONS[MODEL]
