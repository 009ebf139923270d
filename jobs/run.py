"""spark-submit jobs/run.py INPUT... --out WAREHOUSE"""

from jobs.submitted import run_command

if __name__ == "__main__":
    run_command("run")
