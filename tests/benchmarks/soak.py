"""The server's soak test at full size, with its memory. Needs Linux."""

import tempfile
from pathlib import Path

from tests.server.soak import resident, soak

if __name__ == "__main__":
    for period in (None, 1_200):
        with tempfile.TemporaryDirectory() as folder:
            count = soak(Path(folder), 10_000, 50, lambda c: print(resident(c), "MB"), period)
        print(f"Passed, with {count:,} lists of diagnostics published.")
