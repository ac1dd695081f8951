"""Asks Ollama what a model can take. It says nothing when a prompt does not fit, but cuts it."""

from typing import Any

from brain import http_client
from brain.agent.models.providers import Route
from brain.errors import BrainError, Translatable

# Below this, Claude Code would have to compact the conversation at every turn.
MIN_CONTEXT_TOKENS = 32_000
ASK_SECONDS, LOAD_SECONDS = 5, 60


async def sees_images(route: Route) -> bool:
    shown = await _call(route, "show", {"model": route.name})
    return "vision" in shown.get("capabilities", [])


async def context_tokens(route: Route) -> int | None:
    """Load a model and return its context's size, if Ollama says. Raises if that is too small."""
    await _call(route, "generate", {"model": route.name, "stream": False}, LOAD_SECONDS)
    names = {route.name.lower(), f"{route.name}:latest".lower()}
    running = (await _call(route, "ps")).get("models") or []
    sizes = (each.get("context_length") for each in running if each["name"].lower() in names)
    if (size := next(sizes, None)) and size < MIN_CONTEXT_TOKENS:
        raise BrainError(
            Translatable(
                "Ollama gives {model} a context of only {size} tokens, and would cut off the "
                "rest. Start Ollama with `OLLAMA_CONTEXT_LENGTH=64000`, and use a model that "
                "allows it.",
                model=route.name,
                size=size,
            )
        )
    return size


async def _call(
    route: Route, path: str, body: dict[str, object] | None = None, seconds: float = ASK_SECONDS
) -> dict[str, Any]:
    """Return Ollama's answer, or an empty one. The next turn reports an Ollama that is down."""
    import httpx  # Of no use to most sessions.

    try:
        async with http_client.async_client(seconds, direct=True) as client:
            response = await client.request(
                "POST" if body else "GET",
                f"{route.url}/api/{path}",
                headers={"Authorization": f"Bearer {route.key}"},
                json=body,
            )
        return dict(response.raise_for_status().json())
    except (httpx.HTTPError, ValueError):
        return {}
