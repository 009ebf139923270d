"""spark-submit jobs/run.py INPUT... --out WAREHOUSE"""

import sys

from jobs.cli import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
