"""The Bot API: its queue of updates, its files, and the rules by which it refuses a message."""

import json
import re
import time
from collections import defaultdict, deque
from email import policy
from email.parser import BytesParser
from itertools import count
from urllib.parse import parse_qsl

from .server import Fake, Hangup, Response

TOKEN = "123456:made-up-token-for-tests"
OWNER, STRANGER = 1001, 666
REACTIONS = {"👀", "👍", "👌", "✍", "🤔", "⚡", "🫡", "😴", "👎"}
DOWNLOAD_LIMIT = 20 * 2**20
UPLOAD_LIMITS = {"photo": 10 * 2**20, "document": 50 * 2**20}
_KNOWN_UPDATES = {"message", "edited_message", "callback_query", "stopped_message_generation"}
_SENDING = "reply_parameters reply_markup message_thread_id disable_notification"
# Of each method that we call, the parameters that it needs and those that it may have.
METHODS = {
    "getMe": ("", ""),
    "getUpdates": ("", "offset limit timeout allowed_updates"),
    "getFile": ("file_id", ""),
    "sendMessage": ("chat_id text", f"entities link_preview_options {_SENDING}"),
    "sendPhoto": ("chat_id photo", f"caption {_SENDING}"),
    "sendDocument": ("chat_id document", f"caption {_SENDING}"),
    "sendMessageDraft": ("chat_id draft_id", "text entities can_stop message_thread_id"),
    "sendChatAction": ("chat_id action", "message_thread_id"),
    "setMessageReaction": ("chat_id message_id", "reaction"),
    "editMessageReplyMarkup": ("chat_id message_id", "reply_markup"),
    "editMessageText": ("chat_id message_id text", "entities link_preview_options reply_markup"),
    "deleteMessage": ("chat_id message_id", ""),
    "answerCallbackQuery": ("callback_query_id", "text"),
    "setMyCommands": ("commands", "language_code"),
}
# A fault for `fail`: the call takes effect, and its answer is lost.
LOSE_ANSWER = object()
_OPENS = re.compile(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)|tg://|ton(site)?://")
_TEXT_FIELDS = {"text", "caption", "file_id", "callback_query_id", "action", "language_code"}


def error(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Response(body | ({"parameters": parameters} if parameters else {}), status)


NOT_STARTED = error(400, "Bad Request: chat not found")
BLOCKED = error(403, "Forbidden: bot was blocked by the user")


class FakeTelegram(Fake):
    def __init__(self, port=0, token=TOKEN):
        super().__init__(port)
        self.token = token
        self.pending = []  # Updates that no offset has confirmed yet.
        self.calls = defaultdict(list)  # Method -> the parameters of each accepted call.
        self.sent = []  # The texts that the bot sent, other than silent ones.
        self.silent = {}  # Id -> a silent message as it now stands, until it is deleted.
        self.edited = {}  # Id -> one of `sent` as its last edit left it.
        self.closed = {}  # User -> NOT_STARTED or BLOCKED, until they write.
        self.silent_files = {}  # The same, for documents.
        self.deleted_topics = set()
        # A self-hosted server saves files here, and has no route for them. With `--local` it names
        # them by their full path, and has no limit.
        self.folder, self.is_local = None, True
        self.files = {}
        self.before = {}  # Method, or "download" -> a function of the parameters; it may block.
        self._faults = defaultdict(deque)
        self._update_ids, self._message_ids, self._last_update = count(100), count(1), 0
        self._wanted = []  # The kinds of update that the last poll asked for.

    # What a user does.

    def push(self, **update):
        with self.changed:
            if self._wanted and _KNOWN_UPDATES & set(update) - set(self._wanted):
                return
            self._last_update = next(self._update_ids)
            self.pending.append({"update_id": self._last_update, **update})
            self.changed.notify_all()

    def message(self, text=None, user=OWNER, name="Owner", **fields):
        """A message as Telegram would describe it, not yet sent."""
        return {
            "message_id": next(self._message_ids),
            "date": int(time.time()),
            "from": {"id": user, "is_bot": False, "first_name": name, "language_code": "en"},
            "chat": {"id": user, "type": "private"},
            **({} if text is None else {"text": text}),
            **fields,
        }

    def say(self, text=None, **fields):
        message = self.message(text, **fields)
        self.closed.pop(message["chat"]["id"], None)
        self.push(message=message)
        return message

    def forward(self, text, author="Ann", **fields):
        origin = {"type": "hidden_user", "sender_user_name": author, "date": 1700000000}
        # By default too late for the text before it to count as a comment on it.
        return self.say(text, forward_origin=origin, **{"date": int(time.time()) + 3} | fields)

    def file(self, content, **fields):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content), **fields}

    def voice(self, audio, **fields):
        return self.say(voice=self.file(audio, duration=3, mime_type="audio/ogg"), **fields)

    def press(self, sent, label, user=OWNER):
        """Press the button whose label holds `label`, under a message that the bot sent."""
        buttons = [b for row in sent["reply_markup"]["inline_keyboard"] for b in row]
        self.last_press = f"press{next(self._message_ids)}"
        query = {
            "id": self.last_press,
            "from": {"id": user, "is_bot": False, "first_name": "Owner"},
            "message": {"message_id": sent["message_id"], "chat": {"id": sent["chat_id"]}},
            "data": next(b["callback_data"] for b in buttons if label in b["text"]),
        }
        if "message_thread_id" in sent:
            query["message"]["message_thread_id"] = sent["message_thread_id"]
        self.push(callback_query=query)
        return query["id"]

    # What a test sees and arranges.

    def wait_silent(self, fragment, seconds=60):
        return self.wait(
            lambda: [m for m in self.silent.values() if fragment in m["text"]], seconds
        )[0]

    def wait_sent(self, fragment, seconds=60, after=0):
        """The first message, from number `after` on, that holds `fragment`."""
        return self.wait(lambda: [m for m in self.sent[after:] if fragment in m["text"]], seconds)[
            0
        ]

    def as_shown(self, message_id):
        """One of `sent` as it now stands."""
        first = (m for m in self.sent if m["message_id"] == message_id)
        return self.edited.get(message_id) or next(first, None)

    def wait_edited(self, sent, fragment, seconds=60):
        """A message, once an edit has put `fragment` into it."""
        self.wait(lambda: fragment in self.as_shown(sent["message_id"])["text"], seconds)
        return self.as_shown(sent["message_id"])

    def replies_to(self, message):
        wanted = message["message_id"]
        return [m for m in self.sent if m.get("reply_parameters", {}).get("message_id") == wanted]

    def wait_reply(self, message, seconds=60):
        """The first reply to a message, other than its folded transcript."""

        def unfolded():
            return [
                reply
                for reply in self.replies_to(message)
                if [e["type"] for e in reply.get("entities", [])] != ["expandable_blockquote"]
            ]

        return self.wait(unfolded, seconds)[0]

    def fail(self, method, *faults):
        """The next calls get these: a `Response`, a `Hangup` or `LOSE_ANSWER`."""
        self._faults[method].extend(faults)

    # The server.

    def answer(self, request):
        route = re.fullmatch(r"/(file/)?bot([^/]+)/(.+)", request.path)
        if not route or route[2] != self.token:
            return error(401, "Unauthorized")
        method = "download" if route[1] else route[3]
        parameters = {"file_id": route[3].split("/")[-1]} if route[1] else _parameters(request)
        fault = self._faults[method].popleft() if self._faults[method] else None
        fault = fault or self.before.get(method, lambda _: None)(parameters)
        if isinstance(fault, Hangup):
            raise fault
        if isinstance(fault, Response):
            return fault
        if method == "download" and self.folder:
            return error(404, "Not Found")
        if method == "download":
            return Response(self.files[parameters["file_id"]])
        with self.changed:
            serve = getattr(self, f"_{method}", lambda _: True)
            result = _refusal(method, parameters) or self._no_place(parameters) or serve(parameters)
            if isinstance(result, Response):
                return result
            self.calls[method].append(call := parameters | {"at": time.perf_counter()})
            if method == "sendMessage" and call.get("disable_notification"):
                self.silent[call["message_id"]] = call
            elif method == "sendDocument" and call.get("disable_notification"):
                self.silent_files[call["message_id"]] = call
            elif method == "sendMessage":
                self.sent.append(call)
            self.changed.notify_all()
        if fault is LOSE_ANSWER:
            raise Hangup
        return Response({"ok": True, "result": result})

    def _no_place(self, parameters):
        if parameters.get("message_thread_id") in self.deleted_topics:
            return error(400, "Bad Request: message thread not found")
        return self.closed.get(parameters.get("chat_id"))

    def _getUpdates(self, parameters):
        offset = parameters.get("offset", 0)
        # Telegram ignores an offset that is far past its last update.
        if offset <= self._last_update + 11:
            self.pending = [u for u in self.pending if u["update_id"] >= offset]
        self._wanted = parameters.get("allowed_updates", self._wanted)
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.pending, min(parameters.get("timeout", 0), 50))
        return self.pending[: parameters.get("limit", 100)]

    def _getMe(self, parameters):
        return {"id": 123456, "is_bot": True, "first_name": "Brain", "username": "brain_bot"}

    def _getFile(self, parameters):
        file_id = parameters["file_id"]
        if file_id not in self.files:
            return error(400, "Bad Request: wrong file_id or the file is temporarily unavailable")
        is_local, path = self.folder and self.is_local, f"files/{file_id}"
        if len(self.files[file_id]) > DOWNLOAD_LIMIT and not is_local:
            return error(400, "Bad Request: file is too big")
        if self.folder:
            saved = self.folder / self.token / path
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_bytes(self.files[file_id])
            path = str(saved) if is_local else path
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": path}

    def _setMessageReaction(self, parameters):
        if any(reaction["emoji"] not in REACTIONS for reaction in parameters.get("reaction", [])):
            return error(400, "Bad Request: REACTION_INVALID")
        return True

    def _sendMessage(self, parameters):
        if fault := fault_in(parameters):
            return error(400, f"Bad Request: {fault}")
        return self._sendDocument(parameters)

    def _sendDocument(self, parameters):
        if len(parameters.get("caption", "")) > 1024:
            return error(400, "Bad Request: message caption is too long")
        for kind in UPLOAD_LIMITS.keys() & parameters:
            if not 0 < len(parameters[kind][1]) <= UPLOAD_LIMITS[kind]:
                return error(400, "Bad Request: file is empty or too big")
        parameters["message_id"] = next(self._message_ids)
        chat = {"id": parameters["chat_id"], "type": "private"}
        return {"message_id": parameters["message_id"], "date": int(time.time()), "chat": chat}

    _sendPhoto = _sendDocument

    def _sendMessageDraft(self, parameters):
        if not parameters["draft_id"] or (parameters.get("text") and fault_in(parameters)):
            return error(400, "Bad Request: invalid draft")
        if sum(d["at"] > time.perf_counter() - 30 for d in self.calls["sendMessageDraft"]) >= 40:
            return error(429, "Too Many Requests: retry after 3", retry_after=3)
        return True

    def _editMessageText(self, parameters):
        number = parameters["message_id"]
        if not (old := self.silent.get(number) or self.as_shown(number)):
            return error(400, "Bad Request: message to edit not found")
        # An edit that names no buttons takes them away.
        new = old | {"reply_markup": {}} | ({"entities": []} if "entities" in old else {})
        new |= parameters
        if fault := fault_in(new) or (new == old and "message is not modified"):
            return error(400, f"Bad Request: {fault}")
        (self.silent if number in self.silent else self.edited)[number] = new
        return {"message_id": new["message_id"]}

    def _deleteMessage(self, parameters):
        found = self.silent.pop(parameters["message_id"], None)
        found = found or self.silent_files.pop(parameters["message_id"], None)
        return bool(found) or error(400, "Bad Request: message to delete not found")

    def _answerCallbackQuery(self, parameters):
        return len(parameters.get("text", "")) <= 200 or error(400, "Bad Request: MESSAGE_TOO_LONG")

    def _setMyCommands(self, parameters):
        return all(
            re.fullmatch("[a-z0-9_]{1,32}", line["command"]) and 0 < len(line["description"]) <= 256
            for line in parameters["commands"]
        ) or error(400, "Bad Request: BOT_COMMAND_INVALID")


def _refusal(method, parameters):
    if method not in METHODS:
        return error(404, "Not Found")
    needed, optional = (set(names.split()) for names in METHODS[method])
    # Telegram passes over a parameter that it does not know, which would hide a misspelling.
    if not needed <= set(parameters) <= needed | optional:
        return error(400, f"Bad Request: wrong parameters {sorted(parameters)}")
    return None


def fault_in(message):
    text = message.get("text", "")
    if not text.strip():
        return "message text is empty"
    if len(text) > 4096:
        return "message is too long"
    entities, units = message.get("entities", []), text.encode("utf-16-le")
    # Past 100, the real one drops them in silence.
    if len(entities) > 100 or sum(len(e.get("url", "").encode()) for e in entities) > 9000:
        return "ENTITIES_TOO_LONG"
    for entity in entities:
        edges = [2 * entity["offset"], 2 * (entity["offset"] + entity["length"])]
        if not 0 <= edges[0] < edges[1] <= len(units):
            return "can't parse entities: entity ends after the text"
        if any(b"\xdc" <= units[edge + 1 : edge + 2] <= b"\xdf" for edge in edges):
            return "can't parse entities: entity ends in the middle of a UTF-16 symbol"
        if "url" in entity and not _OPENS.match(entity["url"]):
            return f"URL '{entity['url']}' is invalid"
    for row in message.get("reply_markup", {}).get("inline_keyboard", []):
        if any(not 0 < len(button["callback_data"].encode()) <= 64 for button in row):
            return "BUTTON_DATA_INVALID"
    return None


def _parameters(request):
    kind = request.headers.get("Content-Type", "")
    if kind.startswith("multipart/"):
        head = f"Content-Type: {kind}\r\n\r\n".encode()
        fields, uploads = {}, {}
        for part in BytesParser(policy=policy.HTTP).parsebytes(head + request.body).iter_parts():
            name = part.get_param("name", header="content-disposition")
            if part.get_filename():
                uploads[f"attach://{name}"] = (part.get_filename(), part.get_payload(decode=True))
            else:
                fields[name] = part.get_payload(decode=True).decode()
    else:
        fields, uploads = dict(parse_qsl(request.body.decode())), {}
    # A file may also be sent under the parameter's own name.
    direct = {n: uploads[key] for n in UPLOAD_LIMITS if (key := f"attach://{n}") in uploads}
    return direct | {
        name: value if name in _TEXT_FIELDS else uploads.get(value) or json.loads(value)
        for name, value in fields.items()
    }
