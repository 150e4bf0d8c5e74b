"""Options that the commands which use a network share."""

import argparse
from urllib.parse import urlsplit

from fool_tui.lan.addresses import Address, parse_address


def add_listen(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--listen",
        metavar="HOST:PORT",
        help=f"where the others reach you; port 0 is any free one (default: {default})",
    )


def listen_from(args: argparse.Namespace, default_port: int = 0) -> Address | None:
    return None if args.listen is None else parse_address(args.listen, default_port, listening=True)


def add_public_url(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--public-url",
        type=_page_address,
        metavar="URL",
        help="the address that a proxy or a tunnel gives the page",
    )


def _page_address(text: str) -> str:
    """As a browser will give it back: in lower case, with no usual port, and ending in a slash."""
    url = urlsplit(text.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment:
        raise argparse.ArgumentTypeError(
            "it must be an http:// or https:// address, with no ? or #"
        )
    place = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return f"{url.scheme}://{place}{url.path.rstrip('/')}/"
