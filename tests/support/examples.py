"""The worked examples of the rules."""

import tomllib
from pathlib import Path

EXAMPLES = tomllib.loads(Path(__file__).with_name("rule-examples.toml").read_text())["example"]
