"""Put the recorded results into the docs, between `<!-- NAME ARGUMENT... -->` and `<!-- end -->`.

    python -m benchmarks.publish.tables [--check]

NAME is a function in one of the modules beside this one whose names end in `_tables`.
With `--check`, nothing is written, and the command fails if a page is out of date.
"""

import re
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    import_module(f"benchmarks.publish.{file.stem}")
    for file in sorted(Path(__file__).parent.glob("*_tables.py"))
]


def filled(marked):
    name, *arguments = marked[1].split()
    parts = {vars(module)[name] for module in MODULES if name in vars(module)}
    if len(parts) != 1:
        sys.exit(f"A page names `{name}`, which the modules define {len(parts)} times.")
    part = parts.pop()
    return f"<!-- {marked[1]} -->\n{part(*arguments)}\n<!-- end -->"


def outdated():
    """Each page that differs from the results, with the text that it should have."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        wanted = re.sub(r"<!-- ([\w -]+) -->\n.*?<!-- end -->", filled, text, flags=re.DOTALL)
        if wanted != text:
            yield page, wanted


if __name__ == "__main__":
    pages = dict(outdated())
    if sys.argv[1:] != ["--check"]:
        for page, wanted in pages.items():
            page.write_text(wanted, encoding="utf-8")
    elif pages:
        names = ", ".join(page.name for page in pages)
        sys.exit(f"Out of date: {names}. Run `python -m benchmarks.publish.tables`.")
