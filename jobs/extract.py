"""spark-submit jobs/extract.py WAREHOUSE"""

from jobs.submitted import run_command

if __name__ == "__main__":
    run_command("extract")
