"""spark-submit jobs/nightly.py --out WAREHOUSE [--source URL] [--postgres DSN]"""

from jobs.submitted import run_command

if __name__ == "__main__":
    run_command("nightly")
