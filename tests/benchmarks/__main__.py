import importlib
import json
import pkgutil
import sys
import tempfile
from pathlib import Path

names = sorted(m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name[0] != "_")
if len(sys.argv) < 2 or sys.argv[1] not in names:
    sys.exit(f"Usage: ./run bench NAME, where NAME is one of: {', '.join(names)}")
with tempfile.TemporaryDirectory(prefix="parlata-bench-") as scratch:
    figures = importlib.import_module(f"benchmarks.{sys.argv[1]}").run(Path(scratch), sys.argv[2:])
print(json.dumps(figures))
