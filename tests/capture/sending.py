import time

_last = 0


def next_date():
    """Never in the past, and so far from the last that the two are not taken for one thought."""
    global _last
    _last = max(_last + 10, int(time.time()))
    return _last


def send(brain, text=None, **fields):
    return brain.telegram.say(text, **{"date": next_date()} | fields)


def replies(brain, message):
    return [reply["text"] for reply in brain.telegram.replies_to(message)]


def wait_ok(brain, message):
    """Wait for the scripted agent's answer, past any transcript or notice."""
    brain.telegram.wait(lambda: any(text.startswith("OK") for text in replies(brain, message)), 90)
