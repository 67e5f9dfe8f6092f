"""Following a walk-through as its reader would."""

import re
import shlex
import subprocess
import sys

from support import ROOT

_BLOCK = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)


def follow(name, folder, replacements=()):
    """Run a page's `sh` and `python` blocks in order, in `folder`, and give all that they print.

    A command that waits for a person, such as a server, belongs in a `console` block.
    """
    page = (ROOT / "docs" / "walkthroughs" / f"{name}.md").read_text(encoding="utf-8")
    for old, new in dict(replacements).items():
        assert old in page
        page = page.replace(old, new)
    preamble = f'rhetra() {{ {shlex.quote(sys.executable)} -m rhetra "$@"; }}\npip() {{ :; }}\n'
    printed = []
    for language, code in _BLOCK.findall(page):
        shell, python = ["bash", "-ec", preamble + code], [sys.executable, "-c", code]
        done = subprocess.run(
            shell if language == "sh" else python, cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        printed.append(done.stdout)
    return "".join(printed)
