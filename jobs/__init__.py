"""Entry points: the `eti` command, and a script for each Spark or training job."""
