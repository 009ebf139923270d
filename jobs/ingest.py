"""spark-submit jobs/ingest.py INPUT... --out WAREHOUSE"""

import sys

from jobs.cli import main

if __name__ == "__main__":
    main(["ingest", *sys.argv[1:]])
