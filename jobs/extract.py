"""spark-submit jobs/extract.py WAREHOUSE"""

import sys

from jobs.cli import main

if __name__ == "__main__":
    main(["extract", *sys.argv[1:]])
