"""A move of a note that very many others link to, through `brain mcp`, and its undo.

python -m tests.bench.move [BACKLINKS]     By default 20000, for which the target is 5 s.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from tests.bench import tools, vaults
from tests.install import Install


def contents(vault):
    return {file: file.read_bytes() for file in vault.rglob("*") if file.is_file()}


def main(backlinks=20_000):
    with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as brain:
        vaults.generate(brain.vault, backlinks)
        for file, content in contents(brain.vault).items():
            file.write_bytes(content + b"See [[Hub]].\n")
        brain.write("Hub.md", "The middle of it all.\n")
        before = contents(brain.vault)
        brain.cli("index", timeout=900, check=True)
        os.sync()  # Or the move would pay for writing out the vault that was just made.
        with tools.server(brain) as call:
            call("search", query="hub")
            seconds = call("move_note", path="Hub", to="moved/Centre") / 1000
        assert sum(b"[[Centre" in text for text in contents(brain.vault).values()) == backlinks
        print(f"move_note, with {backlinks} backlinks: {seconds:.2f} s")
        start = time.perf_counter()
        brain.cli("undo", timeout=900, check=True)
        print(f"brain undo, of that move: {time.perf_counter() - start:.2f} s")
        assert contents(brain.vault) == before


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
