"""Readers and writers for the formats of the labelled corpora."""
