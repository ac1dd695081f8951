"""How well messages are filed, on a made-up vault of some 800 notes. The cases are model-labelled.

python -m tests.bench.filing                    How often the needed note is shown. No model.
python -m tests.bench.filing --provider FILE    Accuracy, twins, requests and cost, with the model
                                                that FILE's settings name. You pay for its requests.
"""

import argparse
import tempfile
from datetime import datetime
from itertools import chain, zip_longest
from pathlib import Path

from tests.bench.filing import cases, filed, shown


def main(arguments=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--half", choices=cases.HALVES, help="only these cases")
    parser.add_argument("--misses", action="store_true", help="print those of the tuning half")
    parser.add_argument("--provider", metavar="FILE", help="a .env file with MODEL_KEY and so on")
    parser.add_argument("--count", type=int, help="with a provider, only so many messages")
    options = parser.parse_args(arguments)
    halves = [options.half] if options.half else cases.HALVES
    with tempfile.TemporaryDirectory() as folder:
        if options.provider:
            settings = filed.provider_settings(options.provider)
            filed.measure(Path(folder), settings, _by_turns(halves)[: options.count])
        else:
            shown.measure(Path(folder), halves, options.misses)


def _by_turns(halves):
    """Return the cases with the languages taking turns, so that a short run has them all."""
    today, by_language = datetime.now(shown.NOW.tzinfo).date(), {}
    for case in chain.from_iterable(cases.load(half, today) for half in halves):
        by_language.setdefault(case.language, []).append(case)
    return list(filter(None, chain.from_iterable(zip_longest(*by_language.values()))))


if __name__ == "__main__":
    main()
