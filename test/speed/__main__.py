"""What './run speed' starts."""

import sys
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(_ROOT / "test"), str(_ROOT / "tools" / "crypto-ext")]

from crypto_ext.cli import guarded  # noqa: E402
from speed.command import main  # noqa: E402

sys.exit(guarded(lambda: main(_ROOT, sys.argv[1:])))
