#!/usr/bin/env bash
# Train and score every model of the shipped bundle. docs/models.md says how to lay out DATA.
set -euo pipefail

data=${1:?usage: build-bundle.sh DATA BUNDLE}
bundle=${2:?usage: build-bundle.sh DATA BUNDLE}
warehouse=$bundle.warehouse

# Embeddings read tokens alone, which no weights affect, so the parser in the package serves here.
eti ingest "$data/medline/abstracts" --out "$warehouse"
eti parse "$warehouse"
eti train embeddings --warehouse "$warehouse" --out "$bundle"

eti train parser --out "$bundle" --abstracts "$data/medline/abstracts" \
  --corpus "$data/craft/train" \
  --corpus "$data/mlee/train" \
  --corpus "$data/cg/train" \
  --corpus "$data/entities/anatem/train" \
  --corpus "$data/entities/bc2gm" \
  --corpus "$data/entities/linnaeus"
for model in triggers events; do
  eti train $model --out "$bundle" --corpus "$data/mlee/train" --corpus "$data/mlee/devel" \
    --related "$data/cg/train"
done
eti train connectives --out "$bundle" --corpus "$data/biodrb"

score() { eti evaluate "$@" --models "$bundle" --record; }
score parser --corpus "$data/craft/dev"
score entities --corpus "$data/mlee/test"
for model in triggers events; do
  score $model --corpus "$data/mlee/test" --gold-entities
  score $model --corpus "$data/mlee/test" --own-entities
done
score connectives --corpus "$data/biodrb"
score senses --corpus "$data/biodrb"
score phrases --corpus "$data/craft/dev"
