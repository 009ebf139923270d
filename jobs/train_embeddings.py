"""python jobs/train_embeddings.py IDS --out BUNDLE"""

from jobs.cli.embeddings import run_job, train_on_ids

if __name__ == "__main__":
    run_job(train_on_ids)
