"""Following NLM's feed of baseline and update files."""
