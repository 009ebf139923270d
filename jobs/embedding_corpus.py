"""spark-submit jobs/embedding_corpus.py WAREHOUSE --out IDS"""

from jobs.cli.embeddings import run_job, write_ids

if __name__ == "__main__":
    run_job(write_ids)
