"""Web search for every provider: Tavily with a key, otherwise DuckDuckGo."""

import re
import time
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from urllib.parse import parse_qs, urlsplit

from brain import http_client
from brain.agent.tools import web_rules
from brain.agent.tools.base import Tool, ToolContext, preview
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.settings import Settings
from brain.text import one_line

MAX_QUERIES, MAX_RESULTS, SNIPPET_MAX_CHARS, QUERY_MAX_CHARS, TIMEOUT_SECONDS = 6, 6, 600, 400, 20
Result = tuple[str, str, str]  # Title, address, snippet.


class SearchWeb(Tool, frozen=True):
    """Search the web. Give every query at once: a later search may need approval."""

    name = "web_search"
    queries: tuple[str, ...]

    def effect(self, context: ToolContext) -> Effect:
        given = context.caller.owner_text if context.caller else ""
        return search_effect(self.queries, given, context.store.clock.today())

    def question(self, context: ToolContext) -> str:
        return context.i18n.gettext("Search the web for:") + "\n" + preview("\n".join(self.queries))

    def run(self, context: ToolContext) -> str:
        fit = all(0 < len(query.strip()) <= QUERY_MAX_CHARS for query in self.queries)
        if not (fit and 0 < len(self.queries) <= MAX_QUERIES):
            raise BrainError(
                f"Give 1 to {MAX_QUERIES} queries of 1 to {QUERY_MAX_CHARS} characters."
            )
        answers, faults = [], []
        # Claude Code gives up on a call after a minute.
        deadline = time.monotonic() + TIMEOUT_SECONDS
        for number, query in enumerate(self.queries, 1):
            try:
                if time.monotonic() > deadline:
                    raise BrainError("There was no time left for it.")
                answers.append(f"Query {number}:\n{_answer(context.settings, query)}")
            except BrainError as error:
                faults.append(f"Query {number}: {error}")
        if not answers:
            raise BrainError("\n".join(faults))
        if context.caller:
            context.caller.found_addresses = addresses_in("\n".join(answers))
        return "\n".join(answers + faults)


def search_effect(queries: Sequence[str], owner_text: str, today: date) -> Effect:
    is_own = all(web_rules.is_made_of(query, owner_text, today) for query in queries)
    return Effect.OWN_SEARCH if is_own else Effect.SEARCH_WEB


def addresses_in(answer: str) -> set[str]:
    """Return the addresses of the results, and none that a result's text speaks of."""
    return set(re.findall(r"^> (https?://\S+)", answer, re.MULTILINE))


def _answer(settings: Settings, query: str) -> str:
    import httpx  # Like lxml, of no use to most turns.

    service, search = ("Tavily", _tavily) if settings.tavily_api_key else ("DuckDuckGo", _duck)
    try:
        lines = [
            "> " + one_line(f"{url} | {title} | {snippet[:SNIPPET_MAX_CHARS]}")
            for title, url, snippet in islice(search(settings, query), MAX_RESULTS)
        ]
    except httpx.HTTPStatusError as error:
        raise BrainError(f"{service} answers HTTP {error.response.status_code}.") from None
    except (httpx.HTTPError, ValueError, KeyError, TypeError):
        raise BrainError(f"{service} gives no usable answer.") from None
    return "\n".join(lines) or "Nothing found."


def _tavily(settings: Settings, query: str) -> Iterator[Result]:
    assert settings.tavily_api_key
    with http_client.client(TIMEOUT_SECONDS) as client:
        response = client.post(
            f"{settings.tavily_url}/search",
            headers={"Authorization": f"Bearer {settings.tavily_api_key.get_secret_value()}"},
            json={"query": query, "max_results": MAX_RESULTS},
        )
    for result in response.raise_for_status().json()["results"]:
        yield result["title"], result["url"], result.get("content") or ""


def _duck(settings: Settings, query: str) -> Iterator[Result]:
    from lxml import html

    with http_client.client(TIMEOUT_SECONDS) as client:
        response = client.post(
            f"{settings.duckduckgo_url}/html/",
            data={"q": query},
        )
    # Its challenge also comes with status 200.
    is_challenge = re.search(r'(class|id)="[^"]*(anomaly-modal|challenge-form)', response.text)
    if is_challenge or response.status_code in (202, 403):
        raise BrainError("DuckDuckGo takes us for a robot. The owner can set TAVILY_API_KEY.")
    page = html.fromstring(f"<div>{response.raise_for_status().text}</div>")
    for result in page.find_class("result"):
        links, snippets = result.find_class("result__a"), result.find_class("result__snippet")
        if links and "result--ad" not in result.classes:
            url = links[0].get("href", "")
            url = parse_qs(urlsplit(url).query).get("uddg", [url])[0]
            yield links[0].text_content(), url, "".join(s.text_content() for s in snippets)
