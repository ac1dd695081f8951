"""Other providers, and the two search services."""

import json
from html import escape
from urllib.parse import parse_qs, quote

from .model import KEY, FakeModel, error
from .server import Fake, Response


class FakeProvider(FakeModel):
    """A Messages API with a key of its own. It keeps every credential that it was shown."""

    def __init__(self, key):
        super().__init__()
        self.key, self.shown, self.capabilities = key, set(), []
        self.context, self._loaded = 65536, []  # As Ollama has them.

    def answer(self, request):
        given = {request.headers["x-api-key"], (request.headers["Authorization"] or "")[7:]}
        self.shown |= given - {None, ""}
        if self.key not in given:
            return error(401, "authentication_error", "invalid key")
        if request.path == "/api/show":
            return Response({"capabilities": self.capabilities})
        if request.path == "/api/generate":
            name = json.loads(request.body)["model"]
            self._loaded = [name if ":" in name else f"{name}:latest"]
            return Response({"model": name, "done": True, "done_reason": "load"})
        if request.path == "/api/ps":
            loaded = [{"name": name, "context_length": self.context} for name in self._loaded]
            return Response({"models": loaded})
        if request.path == "/v1/messages" and json.loads(request.body)["model"] == "deepseek-chat":
            reason = "The supported API model names are deepseek-flash or deepseek-v4-pro."
            return error(400, "invalid_request_error", reason)
        del request.headers["x-api-key"]
        request.headers["x-api-key"] = KEY
        return super().answer(request)


def after_thinking(thought, reply):
    """A streamed reply that begins with a block of thinking."""
    message = {"id": f"msg_{abs(hash(thought))}", "type": "message", "role": "assistant"}
    message |= {"model": "claude-sonnet", "content": [], "usage": {"input_tokens": 1}}
    events = [{"type": "message_start", "message": message}]
    for index, (kind, text) in enumerate({"thinking": thought, "text": reply}.items()):
        deltas = [{"type": f"{kind}_delta", kind: text}]
        deltas += [{"type": "signature_delta", "signature": "c2lnbmVk"}] * (kind == "thinking")
        block = {"type": kind, kind: ""}
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        events.append({"type": "content_block_stop", "index": index})
    ending = {"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}}
    events += [{"type": "message_delta", **ending}, {"type": "message_stop"}]
    stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
    return Response(stream.encode(), 200, {"Content-Type": "text/event-stream"})


class _Translated(Fake):
    """Behind the gateway. Asked to "file it", it makes `call`; then it quotes the result."""

    def __init__(self, key):
        super().__init__()
        self.key, self.requests, self.call = key, [], None

    def _stream(self, chunks):
        lines = "".join(f"data: {chunk}\n\n" for chunk in chunks)
        return Response(lines.encode(), 200, {"Content-Type": "text/event-stream"})


class FakeOpenAI(_Translated):
    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {self.key}":
            return Response({"error": {"message": "Incorrect API key", "code": "bad_key"}}, 401)
        if request.path not in ("/v1/chat/completions", "/v1/responses"):
            return Response({"error": {"message": "Unknown path"}}, 404)
        self.requests.append(body := json.loads(request.body))
        if body["model"] == "gpt-5":
            gone = {"message": "The model `gpt-5` does not exist.", "code": "model_not_found"}
            return Response({"error": gone}, 404)
        return self._respond(body) if request.path == "/v1/responses" else self._complete(body)

    def _respond(self, body):
        """The Responses API, the only one in which GPT-6 may both reason and call tools."""
        results = [i["output"] for i in body["input"] if i.get("type") == "function_call_output"]
        result = results[-1] if results else ""
        text = f"OpenAI saw: {result if isinstance(result, str) else result[0]['text']}"
        content = [{"type": "output_text", "text": text, "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
        blank, delta = {"content": []}, {"type": "response.output_text.delta", "delta": text}
        if self.call and "file it" in json.dumps(body["input"]):
            (name, arguments), self.call = self.call, None
            item = {"type": "function_call", "call_id": "call_1", "name": name}
            item["arguments"], blank = json.dumps(arguments), {"arguments": ""}
            delta = {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
        item |= {"id": f"item_{len(self.requests)}", "status": "completed"}
        whole = {"id": f"resp_{len(self.requests)}", "object": "response", "created_at": 1}
        whole |= {"model": body["model"], "status": "completed", "output": [item]}
        whole["usage"] = {"input_tokens": 1000, "output_tokens": 20, "total_tokens": 1020}
        events = [
            {"type": "response.created", "response": whole | {"output": []}},
            {"type": "response.output_item.added", "output_index": 0, "item": item | blank},
            delta | {"item_id": item["id"], "output_index": 0, "content_index": 0},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": whole},
        ]
        return self._stream(map(json.dumps, events)) if body.get("stream") else Response(whole)

    def _complete(self, body):
        results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
        message, finish = {"content": f"OpenAI saw: {results[-1] if results else ''}"}, "stop"
        if self.call and "file it" in json.dumps(body["messages"]):
            (name, arguments), self.call = self.call, None
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": "call_1", "type": "function", "function": function}
            message, finish = {"tool_calls": [call]}, "tool_calls"
        message["role"] = "assistant"
        head = {"id": f"chatcmpl-{len(self.requests)}", "created": 1, "model": body["model"]}
        usage = {"usage": {"prompt_tokens": 1000, "completion_tokens": 20, "total_tokens": 1020}}
        if not body.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return Response(head | usage | {"object": "chat.completion", "choices": [choice]})
        head["object"] = "chat.completion.chunk"
        chunks = [
            {"choices": [{"index": 0, "delta": message}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
            {"choices": [], **usage},
        ]
        return self._stream([*(json.dumps(head | chunk) for chunk in chunks), "[DONE]"])


class FakeGemini(_Translated):
    def answer(self, request):
        if self.key not in (request.headers["x-goog-api-key"], *request.query.get("key", [])):
            return Response({"error": {"code": 401, "message": "API key not valid"}}, 401)
        self.requests.append(json.loads(request.body))
        content = {"role": "model", "parts": [{"text": "Gemini here."}]}
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 20, "totalTokenCount": 1020}
        body = {
            "candidates": [{"content": content, "finishReason": "STOP"}],
            "usageMetadata": usage,
        }
        streams = request.path.endswith(":streamGenerateContent")
        return self._stream([json.dumps(body)]) if streams else Response(body)


class FakeSearch(Fake):
    """Tavily at /search, and DuckDuckGo's plain page at /html/."""

    KEY = "made-up-tavily-key"
    CHALLENGE = Response(b'<form id="challenge-form"><div class="anomaly-modal__title">Ducks</div>')
    TITLE, LINK = "Tea & <time>", "https://tea.example/a?b=1&c=2"

    def __init__(self):
        super().__init__()
        self.outage = None

    def answer(self, request):
        if self.outage:
            return self.outage
        if request.path == "/search":
            if request.headers["Authorization"] != f"Bearer {self.KEY}":
                return Response({"detail": {"error": "Unauthorized"}}, 401)
            content = f"Tavily on {json.loads(request.body)['query']}"
            return Response(
                {"results": [{"title": self.TITLE, "url": self.LINK, "content": content}]}
            )
        query = escape(parse_qs(request.body.decode())["q"][0])
        page = f"""<!DOCTYPE html><html><body><div id="links" class="results">
            <div class="result result--ad"><a class="result__a" href="//ads.example">Buy</a></div>
            <div class="result web-result"><h2 class="result__title"><a class="result__a"
              href="//duckduckgo.com/l/?uddg={quote(self.LINK, safe="")}&amp;rut=1"
              >{escape(self.TITLE)}</a></h2>
            <a class="result__snippet">DuckDuckGo on <b>{query}</b></a></div></div></body></html>"""
        return Response(page.encode(), 200, {"Content-Type": "text/html; charset=UTF-8"})
