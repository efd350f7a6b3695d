"""`make up` and `make down`: python -m deploy.local up|down"""

import argparse
import sys
from pathlib import Path

from sidestream.config import UserError

from .stack import Stack

parser = argparse.ArgumentParser(prog="python -m deploy.local", description="The servers, on loopback.")
parser.add_argument("action", choices=["up", "down"])
action = parser.parse_args().action
try:
    stack = Stack(Path(".local"))
    stack.up() if action == "up" else stack.down()
except UserError as error:
    print(f"make {action}: {error}", file=sys.stderr)
    sys.exit(2)
except KeyboardInterrupt:
    sys.exit(130)
