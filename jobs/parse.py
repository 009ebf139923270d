"""spark-submit jobs/parse.py WAREHOUSE"""

import sys

from jobs.cli import main

if __name__ == "__main__":
    main(["parse", *sys.argv[1:]])
