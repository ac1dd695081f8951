"""The pairs that upkeep takes for one note, side by side."""

from starlette.responses import Response

from brain.channels.web.pages.common import Paging, render
from brain.channels.web.pages.diffs import diff
from brain.channels.web.visit import Visit
from brain.commands.verbs.duplicates import ALONE
from brain.memory.upkeep.proposals import Proposals

PAGE_PAIRS, MAX_ROWS, CONTEXT_LINES = 3, 35, 8


def show(visit: Visit) -> Response:
    home, proposals = visit.home, Proposals(visit.home.index, visit.i18n)
    home.index.refresh()
    waiting = proposals.waiting()
    paging, pairs = Paging.of(visit, PAGE_PAIRS, len(waiting)), []
    for pair in paging.cut(waiting):
        first, second = map(home.vault.peek, pair.paths)
        compared = diff(first, second, MAX_ROWS, CONTEXT_LINES)
        buttons = proposals.buttons(pair, [first, second])
        pairs.append((pair.paths, proposals.why(pair.reason), compared, buttons))
    return render(visit, "proposals.html", pairs=pairs, paging=paging, alone=ALONE)
