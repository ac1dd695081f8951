"""The Messages API, with a script in place of a model."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from .server import Fake, Response

KEY = "made-up-model-key"
_ids = count(1)


def tool(name, /, **arguments):
    """A call to one of Claude Code's tools (capitalised), or to one of ours."""
    name = name if name[0].isupper() or name.startswith("mcp__") else f"mcp__brain__{name}"
    return {"type": "tool_use", "name": name, "input": arguments}


def reply(text, *calls):
    """A round that makes these calls and replies, in one request."""
    return [*calls, tool("reply", text=text)]


def search_results(*addresses):
    """The blocks with which the API answers a request that has its web search tool."""
    results = [
        {"type": "web_search_result", "url": url, "title": "A page", "encrypted_content": "AA=="}
        for url in addresses
    ]
    return [
        {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": results},
    ]


def error(status, kind="api_error", message="made-up failure", **headers):
    body = {"type": "error", "error": {"type": kind, "message": message}}
    return Response(body, status, {"x-should-retry": "false", **headers})


def usage_limit(resets_in=3600):
    prefix = "anthropic-ratelimit-unified"
    headers = {f"{prefix}-status": "rejected", f"{prefix}-representative-claim": "five_hour"}
    headers[f"{prefix}-reset"] = str(int(time.time() + resets_in))
    return error(429, "rate_limit_error", "limit", **headers)


# What providers answer when the account, and not the request, is at fault.
OVERLOADED = error(529, "overloaded_error", "Overloaded")
SPEND_LIMIT = error(
    400,
    "invalid_request_error",
    "You have reached your specified API usage limits. You will regain access on 2027-02-01.",
)
NEW_TERMS = error(
    400,
    "invalid_request_error",
    "We've updated our Consumer Terms and Privacy Policy. You'll need to accept them in claude.ai.",
)
NO_BALANCE = error(402, "unknown_error", "Insufficient Balance")
BLOCKED_REGION = error(403, "forbidden", "Request not allowed")


def refusal(ask):
    """A round in which the model's safeguards refuse."""
    return _message(ask, [], {"input_tokens": 1000}, "refusal")


def _blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(blocks):
    return "\n".join(block["text"] for block in blocks if block["type"] == "text")


def _is_mid_turn(message):
    """Tool results, with any text that steers the turn. A new prompt may follow a turn's last."""
    blocks = _blocks(message)
    texts = [block.get("text", "") for block in blocks]
    is_prompt = texts[-1].startswith(("[", "CRITICAL")) or "<command-name>" in "".join(texts)
    return blocks[0]["type"] == "tool_result" and not is_prompt


def _unmarked(block):
    kept = {key: value for key, value in block.items() if key != "cache_control"}
    return json.dumps(kept, ensure_ascii=False, sort_keys=True)


def _is_reminder(text):
    return text.startswith("<system-reminder>") and "<task-notification>" not in text


@dataclass
class Ask:
    """One request, as the model would read it."""

    body: dict
    headers: dict
    size: int

    def __post_init__(self):
        messages = self.body["messages"]
        typed = [
            (index, block["text"])
            for index, message in enumerate(messages)
            if message["role"] == "user" and not _is_mid_turn(message)
            for block in _blocks(message)
            if block["type"] == "text" and not _is_reminder(block["text"])
        ]
        start, prompt = typed[-1] if typed else (0, "")
        self.prompt = prompt.strip()
        self.turn = messages[start:]
        self.round = sum(message["role"] == "assistant" for message in self.turn)

    @property
    def system(self):
        return _text(_blocks({"content": self.body.get("system", "")}))

    @property
    def tools(self):
        return [each["name"] for each in self.body.get("tools", [])]

    @property
    def words(self):
        """The prompt without its first header."""
        return re.sub(r"^\[[^\]]*\] ?", "", self.prompt)

    @property
    def context(self):
        """All text in this turn that is neither the model's own nor a tool's result."""
        return "\n".join(_text(_blocks(m)) for m in self.turn if m["role"] != "assistant")

    @property
    def results(self):
        """What the tools of this turn answered, in order."""
        blocks = [b for message in self.turn for b in _blocks(message)]
        return [_text(_blocks(block)) for block in blocks if block["type"] == "tool_result"]

    @property
    def blocks(self):
        """The request in the order in which a provider caches it, with no marks for the cache."""
        return [block for block, _ in self.marked_blocks]

    @property
    def marked_blocks(self):
        """Each block as JSON, and whether the cache is to keep all up to its end."""
        system = _blocks({"content": self.body.get("system", "")})
        messages = [b | {"role": m["role"]} for m in self.body["messages"] for b in _blocks(m)]
        return [
            (_unmarked(block), "cache_control" in block)
            for block in [*self.body.get("tools", []), *system, *messages]
            if not block.get("text", "").startswith("x-anthropic-billing-header")
        ]

    def mentions(self, fragment):
        """Whether the conversation, as opposed to the system prompt, holds this text."""
        return json.dumps(fragment)[1:-1] in json.dumps(self.body["messages"])


class FakeModel(Fake):
    def __init__(self, port=0):
        super().__init__(port)
        self.asks = []
        self.outage = None  # While this is a Response, every request gets it.
        self.counts_tokens = False  # Otherwise each request is said to hold 1,000.
        self.cache_ttl = None  # "5m" or "1h": it then reports that it has cached for so long.
        self.default = lambda ask: "OK"
        self._scripts = []

    def on(self, fragment, *rounds):
        """Script the turns whose prompt holds `fragment`. The newest script that fits is used.

        A round is a reply, a `tool` call, a list of both, a `Response`, an iterator that streams
        a reply, or a function that makes one of these from the `Ask`. The last round repeats.
        """
        self._scripts.insert(0, (fragment, rounds))

    def asked(self, fragment):
        return [ask for ask in self.asks if fragment in ask.prompt]

    def wait_asked(self, fragment, round=0, seconds=60):
        return self.wait(lambda: [a for a in self.asked(fragment) if a.round == round], seconds)[-1]

    def answer(self, request):
        if request.path.endswith("/count_tokens"):
            return Response({"input_tokens": len(request.body) // 4})
        if request.path != "/v1/messages":
            return error(404, "not_found_error")
        ask = Ask(json.loads(request.body), request.headers, len(request.body))
        with self.changed:
            self.asks.append(ask)
            self.changed.notify_all()
        if KEY not in (ask.headers["x-api-key"], (ask.headers["Authorization"] or "")[7:]):
            return error(401, "authentication_error", "invalid key")
        rounds = next(
            (r for fragment, r in self._scripts if fragment in ask.prompt), [self.default]
        )
        reply = self.outage or rounds[min(ask.round, len(rounds) - 1)]
        reply = reply(ask) if callable(reply) else reply
        if isinstance(reply, Response):
            return reply
        usage = {"input_tokens": ask.size // 4 if self.counts_tokens else 1000}
        if self.cache_ttl:
            usage["cache_creation_input_tokens"] = 1
            usage["cache_creation"] = {f"ephemeral_{self.cache_ttl}_input_tokens": 1}
        return _message(ask, reply if isinstance(reply, list) else [reply], usage)


def _is_call(part):
    return isinstance(part, dict) and part["type"] == "tool_use"


def _message(ask, parts, usage, stop="end_turn"):
    parts = [p | {"id": f"toolu_{next(_ids)}"} if _is_call(p) else p for p in parts]
    stop = "tool_use" if any(map(_is_call, parts)) else stop
    message = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "content": []}
    message |= {"model": ask.body["model"], "usage": usage | {"output_tokens": 20}}
    if not ask.body.get("stream"):
        content = [
            p if isinstance(p, dict) else {"type": "text", "text": "".join(p)} for p in parts
        ]
        return Response(message | {"content": content, "stop_reason": stop})
    events = _events(message, parts, stop)
    streams = any(isinstance(part, Iterator) for part in parts)
    return Response(
        events if streams else b"".join(events), 200, {"Content-Type": "text/event-stream"}
    )


def _events(message, parts, stop):
    def event(kind, **data):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode()

    yield event("message_start", message=message)
    for index, part in enumerate(parts):
        if isinstance(part, dict) and "input" not in part:
            block, deltas = part, []
        elif isinstance(part, dict):
            block = part | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(part["input"])}]
        else:
            block = {"type": "text", "text": ""}
            pieces = [part] if isinstance(part, str) else part
            deltas = ({"type": "text_delta", "text": piece} for piece in pieces)
        yield event("content_block_start", index=index, content_block=block)
        for delta in deltas:
            yield event("content_block_delta", index=index, delta=delta)
        yield event("content_block_stop", index=index)
    yield event("message_delta", delta={"stop_reason": stop}, usage={"output_tokens": 20})
    yield event("message_stop")
