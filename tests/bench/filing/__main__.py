"""How well messages are filed, on a made-up vault of some 800 notes. The cases are model-labelled.

python -m tests.bench.filing                    How often the needed note is shown. No model.
"""

import argparse
import tempfile
from pathlib import Path

from tests.bench.filing import cases, shown


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--half", choices=cases.HALVES, help="only these cases")
    parser.add_argument("--misses", action="store_true", help="print those of the tuning half")
    options = parser.parse_args()
    halves = [options.half] if options.half else cases.HALVES
    with tempfile.TemporaryDirectory() as folder:
        shown.measure(Path(folder), halves, options.misses)


if __name__ == "__main__":
    main()
