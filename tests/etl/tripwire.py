"""As the executors' `sitecustomize`: a task that opens the parser's model reports to the test, and waits.

The test holds the first such task until it has killed it. After that nobody listens, and tasks go on.
"""

import json
import os
import socket
import sys
from contextlib import suppress


def report(event, arguments):
    if event == "open" and str(arguments[0]).endswith("/parser/lemmas.json"):
        facts = {
            "pid": os.getpid(),
            "threads": os.environ.get("OMP_NUM_THREADS"),
            "modules": {name: sys.modules[name].__file__ for name in ("etl", "eti_core", "pyarrow", "numpy")},
        }
        with suppress(OSError), socket.socket(socket.AF_UNIX) as test:
            test.connect(os.environ["TRIPWIRE"])
            test.sendall(json.dumps(facts).encode() + b"\n")
            test.recv(1)


sys.addaudithook(report)
