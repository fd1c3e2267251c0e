"""`cogscope build DIR`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cogscope.commands.lesson import add_lessons_option
from cogscope.commands.options import add_overwrite_option
from cogscope.sitegen.folder import write_site
from cogscope.sitegen.site import site_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="where the site goes")
    add_lessons_option(parser)
    add_overwrite_option(parser)


def run(arguments: Namespace) -> None:
    files = site_files(arguments.lessons)
    write_site(files, arguments.folder, arguments.lessons, arguments.overwrite)
    print(f"Built. Open {arguments.folder / 'index.html'}, or put the folder on any web host.")
