"""Read-only SQL over the vault.

`answer.py` is the way in. It has `process.py` start `worker.py`, which runs the statement in a
process that can be killed. A query waits for that process to load, so it imports `words.py` and
`lines.py` only when a statement needs them.
"""
