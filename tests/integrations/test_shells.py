"""Completions in fish and zsh."""
import os
import pty
import subprocess

import pytest

from test_program import COMPLETIONS


@pytest.mark.parametrize("words, expected", COMPLETIONS)
def test_fish_completion(headlight, words, expected):
    script = headlight.run("generate", "fish").stdout.decode() + f"complete -C 'headlight {words}'"
    found = subprocess.check_output(["fish", "--no-config", "-c", script], cwd=headlight.folder, text=True)
    assert [line.split("\t")[0] for line in found.splitlines()] == [expected]


@pytest.mark.parametrize("words, expected", COMPLETIONS)
def test_zsh_completion(headlight, words, expected):
    """zsh completes only at a terminal, so this types the words and a tab, and runs the line that results."""
    headlight.write("functions/_headlight", headlight.run("generate", "zsh").stdout)
    terminal, shells_end = pty.openpty()
    with subprocess.Popen(["zsh", "-fi"], stdin=shells_end, stdout=shells_end, stderr=shells_end,
                          cwd=headlight.folder, start_new_session=True) as shell:
        os.write(terminal, b"fpath=($PWD/functions $fpath); autoload compinit; compinit -uD; "
                           b"headlight() { echo $@ >line; exit }; echo ready$?\n")
        shown = b""
        while b"\x1b[?2004h" not in shown.partition(b"ready0")[2]:  # the line editor is listening
            shown += os.read(terminal, 4096)
        os.write(terminal, f"headlight {words}\t\n".encode())
        shell.wait(timeout=60)
    os.close(terminal)
    os.close(shells_end)
    assert (headlight.folder / "line").read_text().split() == [*words.split()[:-1], expected]
