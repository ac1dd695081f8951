"""Errors whose message is meant for a person, or for the agent, to read and act on."""

import os


class BrainError(Exception):
    """One line that names the cause and, where there is one, the fix."""

    exit_code = 1


class SetupError(BrainError):
    """A setting or the installation is wrong, so starting again would not help."""

    exit_code = os.EX_CONFIG


class Reported(BrainError):
    """The owner has been told of this already, so the failing unit needs no alert."""

    exit_code = 3
