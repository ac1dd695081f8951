"""Discord: its HTTP API, its gateway and its store of files, with the rules by which it refuses."""

import json
import re
import threading
import time
import zlib
from collections import defaultdict, deque
from contextlib import suppress
from datetime import UTC, datetime
from email import policy
from email.parser import BytesParser
from itertools import count
from urllib.parse import unquote

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from .server import Fake, Hangup, Response
from .telegram import LOSE_ANSWER

TOKEN = "bWFkZS11cA.made-up.token-for-tests"
OWNER, STRANGER, APPLICATION = 900_000_000_000_001_001, 900_000_000_000_000_666, 800_000_000_000
BOT = {"id": str(APPLICATION), "username": "brain", "discriminator": "0", "bot": True}
EPOCH_MS = 1_420_070_400_000
DIRECT_MESSAGES, GUILD_MESSAGES = 1 << 12, 1 << 9
PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15
SUPPRESS_EMBEDS, EPHEMERAL, SILENT, IS_VOICE = 1 << 2, 1 << 6, 1 << 12, 1 << 13
UPLOAD_LIMIT = 10 * 2**20
# Of messages in one chat. Discord states its rates only in its answers' headers.
RATE_COUNT, RATE_SECONDS = 5, 5
_CHAT, _MESSAGE = r"/channels/(?P<chat>\d+)", r"/channels/(?P<chat>\d+)/messages/(?P<id>\d+)"
ROUTES = {
    "me": "GET /users/@me",
    "guilds": "GET /users/@me/guilds",
    "application": "GET /oauth2/applications/@me",
    "gateway": "GET /gateway/bot",
    "open": "POST /users/@me/channels",
    "menu": f"PUT /applications/{APPLICATION}/commands",
    "history": f"GET {_CHAT}/messages",
    "send": f"POST {_CHAT}/messages",
    "typing": f"POST {_CHAT}/typing",
    "get": f"GET {_MESSAGE}",
    "change": f"PATCH {_MESSAGE}",
    "delete": f"DELETE {_MESSAGE}",
    "react": f"PUT {_MESSAGE}/reactions/(?P<emoji>[^/]+)/@me",
    "callback": r"POST /interactions/\d+/(?P<token>[^/]+)/callback",
    "follow_up": f"POST /webhooks/{APPLICATION}/(?P<token>[^/]+)",
    "download": r"GET /attachments/(?P<id>\d+)",
}
_FIELDS = {"content", "components", "allowed_mentions", "flags", "attachments"}
_NEW_FIELDS = _FIELDS | {"nonce", "enforce_nonce", "message_reference"}


def error(status, message, code=0, **more):
    return Response({"message": message, "code": code, **more}, status, {"Via": "1.1 google"})


def too_fast(seconds):
    return error(429, "You are being rate limited.", retry_after=seconds, **{"global": False})


def user(number):
    return {"id": str(number), "username": "owner", "global_name": "Owner", "discriminator": "0"}


def chat_of(number):
    """The id of the channel of a user's direct messages."""
    return str(int(number) + 7)


class _Session:
    def __init__(self, intents):
        self.intents, self.events, self.send, self.socket = intents, [], None, None


class FakeDiscord(Fake):
    def __init__(self, port=0):
        super().__init__(port)
        self.messages = {}  # Id -> any message, as it now stands.
        self.sent = []  # Those of the bot's that made a sound.
        self.calls = defaultdict(list)  # Route -> the fields and body of each accepted call.
        self.refused = []  # The calls that broke one of Discord's rules.
        self.files, self.signature = {}, 0  # A new signature ends every address given before.
        self.closed = set()  # Users who take no direct messages.
        self.guilds = [{"id": "77", "name": "Home"}]
        self.before = {}  # Route -> a function of the call; it may block.
        self.sessions, self.identified, self.resumed = {}, 0, 0
        self._faults, self._times = defaultdict(deque), defaultdict(list)
        self._interactions, self._ids = {}, count()
        self.gateway_port = 0

    @property
    def settings(self):
        return {
            "DISCORD_BOT_TOKEN": TOKEN,
            "DISCORD_API_URL": f"{self.url}/api/v10",
            "DISCORD_USER_IDS": str(OWNER),
        }

    # What a user does.

    def say(self, text="", author=OWNER, at=None, **fields):
        with self.changed:
            self.closed.discard(author)
            return self._create(chat_of(author), user(author), {"content": text, **fields}, at)

    def reply(self, other, text):
        reference = {"type": 0, "message_id": other["id"], "channel_id": other["channel_id"]}
        return self.say(text, type=19, message_reference=reference, referenced_message=other)

    def forward(self, text="", **fields):
        copy = {"type": 0, "content": text, "attachments": [], "embeds": [], "flags": 0, **fields}
        reference = {"type": 1, "message_id": "5", "channel_id": "6", "guild_id": "77"}
        snapshots = [{"message": copy}]
        return self.say(message_reference=reference, message_snapshots=snapshots, flags=1 << 14)

    def edit(self, message, text):
        stamp = datetime.now(UTC).isoformat()
        return self.update(message, content=text, edited_timestamp=stamp)

    def update(self, message, **fields):
        with self.changed:
            self.messages[message["id"]] = new = self.messages[message["id"]] | fields
            self._dispatch("MESSAGE_UPDATE", new)
        return new

    def file(self, content, filename, content_type="application/octet-stream", **fields):
        self.files[number := self._new_id()] = content
        described = {"filename": filename, "size": len(content), "content_type": content_type}
        return {"id": number, "url": self._address(number), **described, **fields}

    def voice(self, audio):
        file = self.file(audio, "voice-message.ogg", "audio/ogg", duration_secs=3, waveform="AA==")
        return self.say(attachments=[file], flags=IS_VOICE)

    def press(self, sent, label, author=OWNER):
        """Press the button whose label holds `label`; return the interaction's token."""
        chosen = next(b for b in buttons_of(self.messages[sent["id"]]) if label in b["label"])
        data = {"custom_id": chosen["custom_id"], "component_type": 2}
        return self._interact(3, author, data=data, message=sent)

    def slash(self, name, text=None, author=OWNER, **fields):
        """Pick a command from the menu."""
        menu = self.wait(lambda: self.calls["menu"])[-1]["body"]
        (option,) = next(line for line in menu if line["name"] == name)["options"]
        options = {"options": [{"type": 3, "name": option["name"], "value": text}]} if text else {}
        return self._interact(2, author, data={"name": name, "type": 1, **options}, **fields)

    # What a test sees and arranges.

    def wait_listening(self):
        self.wait(lambda: any(session.send for session in self.sessions.values()))

    def wait_sent(self, fragment, after=0):
        return self.wait(lambda: [m for m in self.sent[after:] if fragment in m["content"]])[0]

    def wait_reply(self, message):
        """The first reply to a message, other than its quoted transcript."""

        def replies():
            ours = [m for m in self.sent if not m["content"].startswith("> ")]
            answered = [m.get("message_reference", {}).get("message_id") for m in ours]
            return [m for m, to in zip(ours, answered, strict=True) if to == message["id"]]

        return self.wait(replies)[0]

    def fail(self, route, *faults):
        """The next calls get these: a `Response`, a `Hangup` or `LOSE_ANSWER`."""
        self._faults[route].extend(faults)

    def disconnect(self, code=4000, forget=False):
        """Close the gateway's sockets. Unless it forgets them, their sessions can be resumed."""
        with self.changed:
            sockets = [session.socket for session in self.sessions.values() if session.send]
            for session in self.sessions.values():
                session.send = None
            if forget:
                self.sessions = {}
        for socket in sockets:
            socket.close(code)

    # The gateway.

    def start(self):
        self._gateway = serve(self._talk, "127.0.0.1", self.gateway_port, close_timeout=0.2)
        self.gateway_port = self._gateway.socket.getsockname()[1]
        threading.Thread(target=self._gateway.serve_forever, daemon=True).start()
        return super().start()

    __enter__ = start

    def stop(self):
        super().stop()
        self.disconnect()
        self._gateway.shutdown()

    def _talk(self, socket):
        packer, session = zlib.compressobj(), None

        def send(payload):
            frame = json.dumps(payload)
            if "compress=zlib-stream" in socket.request.path:
                frame = packer.compress(frame.encode()) + packer.flush(zlib.Z_SYNC_FLUSH)
            with suppress(ConnectionClosed):
                socket.send(frame)

        send({"op": 10, "d": {"heartbeat_interval": 41250}})
        with suppress(ConnectionClosed):
            for frame in socket:
                op, data = (payload := json.loads(frame))["op"], payload["d"]
                if op != 1 and (data["token"] != TOKEN or data.get("intents", 0) & PRIVILEGED):
                    return socket.close(4004 if data["token"] != TOKEN else 4014)
                with self.changed:
                    if op == 1:
                        send({"op": 11})
                    elif session := (self._identify if op == 2 else self._resume)(data, send):
                        session.socket = socket
                    self.changed.notify_all()
        with self.changed:
            if session and session.socket is socket:
                session.send = None
        return None

    def _identify(self, data, send):
        self.identified += 1
        self.sessions[name := f"session{self.identified}"] = session = _Session(data["intents"])
        ready = {"v": 10, "user": BOT, "guilds": [], "session_id": name}
        ready |= {"resume_gateway_url": self._gateway_url, "application": {"id": BOT["id"]}}
        session.send = send
        self._tell(session, "READY", ready)
        return session

    def _resume(self, data, send):
        if not (session := self.sessions.get(data["session_id"])):
            return send({"op": 9, "d": False})
        self.resumed, session.send = self.resumed + 1, send
        for event in session.events[data["seq"] :]:
            send(event)
        self._tell(session, "RESUMED", {})
        return session

    @property
    def _gateway_url(self):
        return f"ws://127.0.0.1:{self.gateway_port}"

    def _tell(self, session, name, data):
        session.events.append(
            event := {"op": 0, "t": name, "s": len(session.events) + 1, "d": data}
        )
        if session.send:
            session.send(event)

    def _dispatch(self, name, data):
        intent = GUILD_MESSAGES if "guild_id" in data else DIRECT_MESSAGES
        for session in self.sessions.values():
            if name == "INTERACTION_CREATE" or session.intents & intent:
                self._tell(session, name, data)
        self.changed.notify_all()

    def _new_id(self, at=None):
        return str((int((at or time.time()) * 1000) - EPOCH_MS) << 22 | next(self._ids))

    def _create(self, chat, author, fields, at=None):
        message = {
            **{"id": self._new_id(at), "channel_id": chat, "author": author, "type": 0, "flags": 0},
            **{"timestamp": datetime.now(UTC).isoformat(), "edited_timestamp": None},
            **{"content": "", "attachments": [], "embeds": [], "mentions": [], "components": []},
            **fields,
        }
        self.messages[message["id"]] = message
        self._dispatch("MESSAGE_CREATE", message)
        return message

    def _interact(self, kind, author, **fields):
        with self.changed:
            token = f"token{(number := self._new_id())}"
            self._interactions[token] = {"at": time.monotonic(), "is_answered": False}
            where = {"channel_id": chat_of(author), "context": 1, "user": user(author)}
            event = {"id": number, "type": kind, "token": token, "locale": "en-US", **where}
            self._dispatch("INTERACTION_CREATE", event | fields)
        return token

    # The HTTP API.

    def answer(self, request):
        line = f"{request.method} {unquote(request.path).removeprefix('/api/v10')}"
        found = ((name, re.fullmatch(pattern, line)) for name, pattern in ROUTES.items())
        name, match = next(((name, match) for name, match in found if match), (None, None))
        if not name:
            return error(404, "404: Not Found")
        authorization = request.headers.get("Authorization")
        if name == "download":
            assert not authorization, "the token was sent to the store of files"
        elif not request.headers["User-Agent"].startswith("DiscordBot ("):
            return error(403, "Cloudflare is blocking your request.", 40333)
        elif authorization != f"Bot {TOKEN}":
            return error(401, "401: Unauthorized")
        query = {key: values[0] for key, values in request.query.items()}
        call = {**match.groupdict(), **query, **_body(request), "at": time.perf_counter()}
        fault = self._faults[name].popleft() if self._faults[name] else None
        fault = fault or self.before.get(name, lambda _: None)(call)
        if isinstance(fault, Hangup):
            raise fault
        if isinstance(fault, Response):
            return fault
        with self.changed:
            result = getattr(self, f"_on_{name}")(call)
            if not isinstance(result, Response):
                result = Response(result) if result is not None else _EMPTY
            if result.status in (400, 413, 429):
                self.refused.append((name, result.body))
            elif result.status < 300:
                self.calls[name].append(call)
            self.changed.notify_all()
        if fault is LOSE_ANSWER:
            raise Hangup
        return result

    def _on_me(self, call):
        return BOT

    _on_application = _on_me

    def _on_guilds(self, call):
        return self.guilds

    def _on_gateway(self, call):
        limit = {"total": 1000, "remaining": 1000 - self.identified, "reset_after": 86_400_000}
        return {"url": self._gateway_url, "shards": 1, "session_start_limit": limit}

    def _on_open(self, call):
        return {"id": chat_of(call["body"]["recipient_id"]), "type": 1}

    def _on_menu(self, call):
        for line in call["body"]:
            for each in (line, *line["options"]):
                texts = [each["description"], *each.get("description_localizations", {}).values()]
                is_named = re.fullmatch(r"[-_a-z0-9]{1,32}", each["name"])
                if not (is_named and all(0 < len(text) <= 100 for text in texts)):
                    return _invalid(each["name"])
        return call["body"] if len(call["body"]) <= 100 else _invalid("too many commands")

    def _on_history(self, call):
        if not 1 <= (limit := int(call.get("limit", 50))) <= 100:
            return _invalid("limit")
        after, before = int(call.get("after", 0)), int(call.get("before", 2**63))
        ours = [m for m in self.messages.values() if m["channel_id"] == call["chat"]]
        later = sorted(
            (m for m in ours if after < int(m["id"]) < before), key=lambda m: int(m["id"])
        )
        return (later[:limit] if "after" in call else later[-limit:])[::-1]

    def _on_send(self, call):
        body, chat, now = call["body"], call["chat"], time.time()
        if chat in map(chat_of, self.closed):
            return error(403, "Cannot send messages to this user", 50007)
        # A window opens with its first message.
        times = self._times[chat] = [*self._times[chat], now]
        if now - times[0] >= RATE_SECONDS:
            times = self._times[chat] = [now]
        wait = times[0] + RATE_SECONDS - now
        if len(times) > RATE_COUNT:
            return too_fast(wait)
        if fault := fault_in(body, _NEW_FIELDS):
            return _invalid(fault)
        if any(len(content) > UPLOAD_LIMIT for _, content in call["uploads"]):
            return error(413, "Request entity too large", 40005)
        reference = body.get("message_reference", {"fail_if_not_exists": False})
        if reference.get("message_id") not in self.messages:
            if reference.get("fail_if_not_exists", True):
                return _invalid("Unknown message")
            body = {name: value for name, value in body.items() if name != "message_reference"}
        same = [m for m in self.messages.values() if m.get("nonce", 0) == body.get("nonce")]
        if not (body.get("enforce_nonce") and same):
            files = [self.file(content, name) for name, content in call["uploads"]]
            same = [self._create(chat, BOT, body | {"attachments": files})]
            self.sent += [] if same[0]["flags"] & SILENT else same
        rate = {"Limit": RATE_COUNT, "Remaining": RATE_COUNT - len(times), "Bucket": "send"}
        rate |= {"Reset": now + wait, "Reset-After": wait}
        return Response(same[0], headers={f"X-RateLimit-{n}": v for n, v in rate.items()})

    def _on_typing(self, call):
        return None

    def _on_get(self, call):
        if not (message := self.messages.get(call["id"])):
            return error(404, "Unknown Message", 10008)
        renewed = re.sub(r"\?ex=\d+", f"?ex={self.signature}", json.dumps(message))
        return json.loads(renewed)

    def _on_change(self, call):
        if not (old := self.messages.get(call["id"])):
            return error(404, "Unknown Message", 10008)
        if old["author"] != BOT:
            return error(403, "Cannot edit a message authored by another user", 50005)
        if fault := fault_in({"content": old["content"]} | call["body"], _FIELDS):
            return _invalid(fault)
        return self.update(old, **call["body"], edited_timestamp=datetime.now(UTC).isoformat())

    def _on_delete(self, call):
        return None if self.messages.pop(call["id"], None) else error(404, "Unknown Message", 10008)

    def _on_react(self, call):
        return None if call["id"] in self.messages else error(404, "Unknown Message", 10008)

    def _on_callback(self, call):
        interaction = self._interactions[call["token"]]
        if interaction["is_answered"]:
            return error(400, "Interaction has already been acknowledged.", 40060)
        if time.monotonic() - interaction["at"] > 3:
            return error(404, "Unknown interaction", 10062)
        if call["body"]["type"] == 4 and (fault := fault_in(call["body"]["data"], _FIELDS)):
            return _invalid(fault)
        interaction["is_answered"] = True
        return None

    def _on_follow_up(self, call):
        if not self._interactions[call["token"]]["is_answered"]:
            return error(404, "Unknown Webhook", 10015)
        return _invalid(fault) if (fault := fault_in(call["body"], _FIELDS)) else {"id": "1"}

    def _address(self, number):
        return f"{self.url}/attachments/{number}?ex={self.signature}"

    def _on_download(self, call):
        if call["ex"] != str(self.signature):
            return Response(b"This content is no longer available.", 404)
        return Response(self.files[call["id"]])


_EMPTY = Response(b"", 204, {"Content-Type": "text/html"})


def _invalid(fault):
    return error(400, f"Invalid Form Body: {fault}", 50035)


def buttons_of(message):
    return [button for row in message.get("components", []) for button in row["components"]]


def _length(text):
    return len(text.encode("utf-16-le")) // 2


def fault_in(message, known=_NEW_FIELDS):
    """Return the rule that a message breaks. The first three are ours: Discord would let it by."""
    text, rows, buttons = (
        message.get("content", ""),
        message.get("components", []),
        buttons_of(message),
    )
    ids = [button["custom_id"] for button in buttons]
    rules = {
        "an unknown field": set(message) <= known,
        "it may mention": message.get("allowed_mentions", {}).get("parse") == [],
        "it may get a preview": message.get("flags", 0) & SUPPRESS_EMBEDS,
        "it is empty": text.strip() or message.get("attachments"),
        "it is too long": _length(text) <= 2000,
        "its nonce is too long": len(message.get("nonce", "")) <= 25,
        "too many rows": len(rows) <= 5 and all(0 < len(row["components"]) <= 5 for row in rows),
        "a button's id": len(set(ids)) == len(ids) and all(0 < len(each) <= 100 for each in ids),
        "a button's label": all(0 < _length(button["label"]) <= 80 for button in buttons),
    }
    return next((fault for fault, holds in rules.items() if not holds), None)


def _body(request):
    kind = request.headers.get("Content-Type", "")
    if not kind.startswith("multipart/"):
        return {"body": json.loads(request.body or "null"), "uploads": []}
    head = f"Content-Type: {kind}\r\n\r\n".encode()
    first, *files = BytesParser(policy=policy.HTTP).parsebytes(head + request.body).iter_parts()
    assert first.get_param("name", header="content-disposition") == "payload_json"
    uploads = [(part.get_filename(), part.get_payload(decode=True)) for part in files]
    return {"body": json.loads(first.get_payload(decode=True)), "uploads": uploads}
