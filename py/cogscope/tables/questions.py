"""What is asked of the user where a file leaves a choice open and the choice changes the result."""

from collections.abc import Sequence
from typing import NamedTuple

from cogscope.errors import InputError, Option, as_flag


class Answer(NamedTuple):
    """A button on a page, and the options that say the same to the command or to Python."""

    label: str
    options: tuple[Option, ...]
    doubted: bool = False  # the data speak against it


class Question(InputError):
    """Nothing is fitted until it is answered. The likeliest answer comes first."""

    def __init__(self, title: str, cause: str, answers: Sequence[Answer]) -> None:
        self.title, self.cause, self.answers = title, cause, answers
        advice: list[str | Option] = []
        for answer in answers:
            advice.append("\n  If you are sure: " if answer.doubted else "\n  ")
            advice += [part for option in answer.options for part in (" with ", option)][1:]
            advice.append(f" ({answer.label})")
        super().__init__(cause, f" {title} Answer with one of these:", *advice)
        # The manual promises Python's callers the command's wording too.
        flags = " ".join(map(as_flag, answers[0].options))
        self.args = (f"{self.message}\nIn the command, the first is {flags}.",)
