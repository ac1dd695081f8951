"""Web search for every provider: Tavily with a key, otherwise DuckDuckGo."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import parse_qs, urlsplit

from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.errors import BrainError
from brain.settings import Settings

RESULTS, SNIPPET_ROOM, QUERY_ROOM, SECONDS = 6, 600, 400, 20
Result = tuple[str, str, str]  # Title, address, snippet.


class SearchWeb(Tool, frozen=True):
    """Search the web."""

    name = "web_search"
    query: str

    def act(self, desk: Desk) -> Act:
        return Act.SEARCH_WEB

    def run(self, desk: Desk) -> str:
        import httpx  # Like lxml, of no use to most turns.

        settings = desk.home.settings
        if not 0 < len(self.query.strip()) <= QUERY_ROOM:
            raise BrainError(f"A query has 1 to {QUERY_ROOM} characters.")
        service, search = ("Tavily", _tavily) if settings.tavily_api_key else ("DuckDuckGo", _duck)
        try:
            results = list(islice(search(settings, self.query), RESULTS))
        except httpx.HTTPStatusError as error:
            raise BrainError(f"{service} answers HTTP {error.response.status_code}.") from None
        except (httpx.HTTPError, ValueError, KeyError, TypeError):
            raise BrainError(f"{service} gives no usable answer.") from None
        lines = [
            "> " + " ".join(f"{title} ({url}): {snippet[:SNIPPET_ROOM]}".split())
            for title, url, snippet in results
        ]
        return "\n".join(lines) or "Nothing found."


def _tavily(settings: Settings, query: str) -> Iterator[Result]:
    import httpx

    assert settings.tavily_api_key
    response = httpx.post(
        f"{settings.tavily_url}/search",
        headers={"Authorization": f"Bearer {settings.tavily_api_key.get_secret_value()}"},
        json={"query": query, "max_results": RESULTS},
        timeout=SECONDS,
    )
    for result in response.raise_for_status().json()["results"]:
        yield result["title"], result["url"], result.get("content") or ""


def _duck(settings: Settings, query: str) -> Iterator[Result]:
    import httpx
    from lxml import html

    response = httpx.post(
        f"{settings.duckduckgo_url}/html/",
        headers={"User-Agent": "Mozilla/5.0 (compatible; SecondBrain)"},
        data={"q": query},
        timeout=SECONDS,
    )
    if response.status_code in (202, 403):
        raise BrainError("DuckDuckGo takes us for a robot. The owner can set TAVILY_API_KEY.")
    page = html.fromstring(f"<div>{response.raise_for_status().text}</div>")
    for result in page.find_class("result"):
        links, snippets = result.find_class("result__a"), result.find_class("result__snippet")
        if links and "result--ad" not in result.classes:
            url = links[0].get("href", "")
            url = parse_qs(urlsplit(url).query).get("uddg", [url])[0]
            yield links[0].text_content(), url, "".join(s.text_content() for s in snippets)
