"""spark-submit jobs/nightly.py --out WAREHOUSE [--source URL] [--postgres DSN]"""

import sys

from jobs.cli import main

if __name__ == "__main__":
    main(["nightly", *sys.argv[1:]])
