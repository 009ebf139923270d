#!/bin/sh
# Train and score every model of the shipped bundle. The steps are in jobs/build_bundle/recipe.py.
exec python3 -m jobs.build_bundle "$@"
