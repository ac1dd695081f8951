"""Puts together a session with Claude Code, for the two units that run one."""

from brain.agent.claude.launch import Endpoint
from brain.agent.gate.gate import Gate
from brain.agent.gate.questions import Questions
from brain.agent.session.process import ClaudeProcess
from brain.agent.session.session import Session, Work
from brain.home import Home


def build_session(home: Home, name: str, endpoint: Endpoint, work: Work) -> Session:
    settings, store, vault, i18n = home.settings, home.store, home.vault, home.i18n
    questions = Questions(store, i18n, settings.approval_timeout)
    claude = ClaudeProcess(settings, store, home.index, i18n, home.alerts, name, endpoint)
    gate = Gate(settings, store, vault, i18n, name, questions, home.tool_context)
    parts = (claude, gate, questions, home.job_text)
    return Session(settings, store, vault, i18n, home.owners, *parts, work)
