"""Entry points: one script per spark-submit or torchrun job, and the `eti` command."""
