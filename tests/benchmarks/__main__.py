"""python -m tests.benchmarks [TOPIC...] prints a Markdown table for each topic."""

import compileall
import importlib
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil


def stolen() -> float:
    """Seconds for which a virtual machine's host has kept its cores from it."""
    return getattr(psutil.cpu_times(), "steal", 0)


def main(wanted: list[str]) -> int:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    topics = [file.stem for file in files if "\ndef measure(" in file.read_text()]
    if unknown := set(wanted) - set(topics):
        sys.exit(f"no such topic: {', '.join(unknown)}; the topics are {', '.join(topics)}")
    for package in ("engine", "fool_tui"):  # as an install does, so that starts are comparable
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    missed = False
    for topic in wanted or topics:
        print(f"\n## {topic}\n\n| what | figure | target |\n| --- | --- | --- |", flush=True)
        began, before = time.monotonic(), stolen()
        with tempfile.TemporaryDirectory() as home:
            os.environ["FOOL_HOME"] = home
            for figure in importlib.import_module(f"tests.benchmarks.{topic}").measure():
                verdict = {True: ": met", False: ": **missed**", None: ""}[figure.met]
                print(f"| {figure.what} | {figure.value} | {figure.target}{verdict} |", flush=True)
                missed |= figure.met is False
        share = (stolen() - before) / (time.monotonic() - began) / psutil.cpu_count()
        print(f"| CPU time that the machine's host took meanwhile | {share:.0%} | |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
