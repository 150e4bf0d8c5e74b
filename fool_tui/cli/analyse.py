"""`fool analyse`: a game's winning chances, luck and mistakes."""

import argparse
import json

from fool_tui.cli.streams import complain
from fool_tui.storage.errors import show_path
from fool_tui.storage.recording import read_game
from fool_tui.storage.story import introduction, last_words
from fool_tui.storage.titles import find_game


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool analyse back-from-death --summary"
    parser.add_argument("file", metavar="FILE", help="a game file, or a game's title")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--summary", action="store_true", help="leave out the table of events")
    group.add_argument("--json", action="store_true", help="one JSON object an event")


def run(args: argparse.Namespace) -> int:
    from fool_tui.analysis.printing import ASCII, UNICODE, paragraph, show
    from fool_tui.analysis.progress import Progress
    from fool_tui.analysis.review_report import event_table, review_json, summary
    from fool_tui.analysis.wording import review_of
    from fool_tui.terminal import shows_unicode

    path = find_game(args.file)
    recording = read_game(path)
    with Progress(recording.history.count, "events") as progress:
        reviewed = review_of(recording, lambda number, verdict: progress.show(number))
    if args.json:
        for line in review_json(recording, reviewed):
            print(json.dumps(line))
    else:
        for sentence in (*introduction(recording), last_words(recording)):
            show(paragraph(sentence))
        if not args.summary:
            show(event_table(recording, reviewed))
        show(summary(recording, reviewed, UNICODE if shows_unicode() else ASCII))
    if recording.problem:
        complain(f"{show_path(path)}: {recording.problem}; analysed the sound part")
    return int(recording.damaged)
