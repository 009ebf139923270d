"""spark-submit jobs/parse.py WAREHOUSE"""

from jobs.submitted import run_command

if __name__ == "__main__":
    run_command("parse")
