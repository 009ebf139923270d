"""spark-submit jobs/embedding_corpus.py WAREHOUSE --out IDS"""

from jobs.cli.embeddings import write_ids
from jobs.cli.options import run_job

if __name__ == "__main__":
    run_job(write_ids)
