"""Export a saved run as a script, an ONNX model, a CSV, a picture or a report."""

from argparse import ArgumentParser, Namespace

from engine.disk import check_destination
from engine.files.exports.export import CONTENTS, PICTURES, export
from heni_gui.commands.shared import add_force, add_threshold, take_threshold, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="RUN.heni")
    parser.add_argument("out", metavar="OUT", help=f"a name that ends in .{', .'.join(CONTENTS)}")
    help_text = (
        "for a CSV, history (default) or weights; for a picture, summary (default) or one plot"
    )
    parser.add_argument("--what", choices=[*CONTENTS["csv"], *PICTURES], help=help_text)
    add_threshold(parser)
    add_force(parser)


def run(arguments: Namespace) -> int:
    from engine.files.loading import load

    check_destination(arguments.out, arguments.file)
    work = load(arguments.file)
    export(
        take_threshold(work.latest_run(), arguments),
        arguments.out,
        arguments.what,
        work,
        arguments.force,
    )
    tell([f"Saved {arguments.out}"])
    return 0
