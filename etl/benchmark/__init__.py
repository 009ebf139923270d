"""Measuring the pipeline: its speed, its memory, and what all of Medline would cost."""
