"""From text to sentences, tokens, lemmas, tags, dependencies and entities."""
