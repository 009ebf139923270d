"""Language and models: parsing, embeddings, triggers, connectives, corpora and scoring."""
