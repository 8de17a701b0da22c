"""Runs the named benchmarks, or all, and puts what each prints between its markers in docs/performance.md."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"

for name in sys.argv[1:] or re.findall(r"<!-- (\w+) -->", PAGE.read_text()):
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    figures = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    print(name, figures, sep="\n", flush=True)
    before, opening, rest = PAGE.read_text().partition(f"<!-- {name} -->\n")
    PAGE.write_text(f"{before}{opening}{figures}{rest[rest.index(f'<!-- /{name} -->') :]}")
