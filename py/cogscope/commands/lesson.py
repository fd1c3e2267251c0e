"""`cogscope lesson FILE...`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cogscope.figures.wording import significant
from cogscope.sitegen.lessons.shelf import read_lessons


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="FILE", nargs="+", type=Path, help="or a folder of them")


def add_lessons_option(parser: ArgumentParser) -> None:
    about = "add a lesson of your own, or a folder of them; may be repeated"
    parser.add_argument(
        "--lessons", metavar="PATH", action="append", default=[], type=Path, help=about
    )


def run(arguments: Namespace) -> None:
    for lesson in read_lessons(arguments.paths):
        print(f"{lesson.title} (lessons.html#lesson={lesson.name})")
        for number, step in enumerate(lesson.steps, 1):
            question = step.question
            margin = "" if question.options else f", give or take {significant(question.within)}"
            print(f"  {number}. {step.title}: {question.truth.plain}{margin}")
