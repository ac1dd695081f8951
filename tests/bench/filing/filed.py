"""With a model: sends each message to an install of its own, and checks what came of it."""

import json
import shutil
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

from dotenv import dotenv_values

from brain.agent.claude.pane import transcript
from brain.agent.claude.usage import USAGE, Spent
from brain.clock import Clock
from brain.home import Home
from brain.schedule.jobs import Jobs
from brain.settings import Settings
from brain.store.approvals import Approvals
from brain.store.turns import CHAT, Turns, TurnState
from tests.bench.filing import cases, vault
from tests.fakes.deepgram import recording
from tests.fakes.server import wait_for
from tests.install import Install

TURN_SECONDS = 600
# Claude Code saves its transcript, and reports its cost, a little after a turn has ended.
SETTLE_SECONDS = 1.5
# All that is taken from the owner's file. Their vault, state and bot are never touched.
PROVIDER = ("MODEL_", "CLAUDE_MODEL", "PROXY_URL", "GATEWAY_DIR")
PROVIDER += ("ANTHROPIC_", "DEEPSEEK_", "OLLAMA_", "OPENAI_", "GEMINI_")


class Outcome(NamedTuple):
    case: cases.Case
    verdict: cases.Verdict
    requests: int
    tokens: int
    dollars: float | None  # None if MODEL_PRICES lacks the model.


class ProviderFailed(Exception):
    """The turn failed, which says nothing of how the model files."""


@dataclass
class Trial:
    """A running install on a fresh copy of the vault, with its reminders set."""

    install: Install
    home: Home

    @classmethod
    def start(cls, install):
        settings = Settings.of(install.env, install.folder / ".env")
        vault.write(install.vault, Clock(settings.tz).today())
        home = Home.open(settings)
        vault.set_reminders(home)
        home.index.refresh()
        return cls(install.start(), home)

    def send(self, case):
        """Return the message's turn once it has ended, or waits for a tap."""
        if case.voice:
            self.install.telegram.voice(recording(case.voice))
        else:
            self.install.telegram.say(case.text)

        def ended():
            turn = Turns(self.home.store).last()
            return turn and (turn.closed_at or Approvals(self.home.store).of_turn(turn)) and turn

        return wait_for(ended, TURN_SECONDS, "the model")

    def state(self):
        root, clock = self.install.vault, self.home.store.clock
        paths = (file.relative_to(root).as_posix() for file in root.rglob("*.md"))
        cards = {p: (root / p).read_text("utf-8") for p in paths if not p.startswith("daily/")}
        jobs = (job for job in Jobs(self.home.store).soonest() if job.next_run)
        times = [(job.job.text, f"{clock.local(job.next_run):%Y-%m-%d %H:%M}") for job in jobs]
        return cases.State(cards, times)

    def judge(self, case):
        before, turn = self.state(), self.send(case)
        if turn.state is TurnState.FAILED:
            raise ProviderFailed(turn.reply)
        verdict = case.judge(before, self.state(), turn.reply or "")
        if turn.closed_at is None:
            verdict = verdict._replace(faults=["it waited for a tap", *verdict.faults])
        return Outcome(case, verdict, *self._spent())

    def _spent(self):
        """Return the requests, the tokens and the cost, which is worked out as /cost does."""
        store, settings = self.home.store, self.home.settings
        with suppress(AssertionError):  # A provider may report no tokens.
            wait_for(lambda: USAGE.of(CHAT).get(store).tokens, 5)
        time.sleep(SETTLE_SECONDS)
        self.install.stop()
        files = list(settings.agent_home.glob(".claude/projects/*/*.jsonl"))
        answers = {
            row["message"]["id"]
            for file in files
            for row in map(json.loads, file.read_bytes().splitlines())
            if row.get("type") == "assistant" and row["message"]["model"] != "<synthetic>"
        }
        tokens = transcript.tokens(settings.agent_home, [file.stem for file in files])
        used = [(model, Spent(**counts)) for model, counts in tokens.items()]
        costs = [spent.dollars(model, settings.model_prices) for model, spent in used]
        if None not in costs:
            dollars = sum(costs)
        elif all(model.startswith("claude") for model, _ in used):
            dollars = sum(USAGE.of(CHAT).get(store).costs.values())
        else:
            dollars = None
        return len(answers), sum(spent.sent + spent.output_tokens for _, spent in used), dollars


def provider_settings(file):
    values = dotenv_values(file, interpolate=False)
    given = {name: value for name, value in values.items() if value and name.startswith(PROVIDER)}
    if given.get("MODEL_PROVIDER", "claude") == "claude" and "MODEL_KEY" not in given:
        raise SystemExit(f"{file} needs MODEL_PROVIDER, or a MODEL_KEY for Claude.")
    return {"MODEL_KEY": "", "MODEL_URL": ""} | given


def measure(folder, settings, chosen):
    """Print each message's result as it comes, since a long run may be stopped, then the totals."""
    outcomes = []
    try:
        for case in chosen:
            with Install(folder / "install", **settings) as install:
                outcomes.append(outcome := Trial.start(install).judge(case))
            shutil.rmtree(folder / "install")
            faults = "; ".join(outcome.verdict.faults)
            print(f"{'✗' if faults else '✓'} {case.message[:60]}  {faults}".strip(), flush=True)
    except ProviderFailed as error:
        raise SystemExit(f"Stopped, since the provider failed: {error}") from None
    finally:
        if outcomes:
            _report(outcomes)


def _report(outcomes):
    right = [each for each in outcomes if not each.verdict.faults]
    languages, passed = (Counter(o.case.language for o in each) for each in (outcomes, right))
    each = ", ".join(f"{code} {passed[code]}/{count}" for code, count in languages.items())
    print(f"Right: {len(right)} of {len(outcomes)} ({len(right) / len(outcomes):.0%}); {each}")
    print(f"Of those, asked about a near name: {sum(o.verdict.asked for o in right)}")
    print(f"Twins: {sum(len(o.verdict.twins) for o in outcomes)}")
    print(f"Requests for a message: {mean(o.requests for o in outcomes):.2f}")
    print(f"Tokens for a message: {mean(o.tokens for o in outcomes):,.0f}")
    if None in (costs := [o.dollars for o in outcomes]):
        print("Cost: unknown. Add the model to MODEL_PRICES.")
    else:
        print(f"Cost: ${sum(costs):.4f} in all, ${mean(costs):.4f} for a message")
