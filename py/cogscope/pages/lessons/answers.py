"""A student's answers, kept in the browser. docs/formats.md describes the keys and the file."""

import json
import math
from typing import NamedTuple

from cogscope.pages.kit.host import Storage
from cogscope.pages.lessons.lesson import Lesson, Step
from cogscope.tables.table import Table

VERSION = 1
LONGEST_WORDS = 5_000
_PREFIX = "cogscope.lesson."
_NAME = f"{_PREFIX}name"
_WORK = ".work"
_OUTCOMES = ("", "reached", "shown")


class Answer(NamedTuple):
    prediction: float | None = None
    outcome: str = ""  # of the try: reached by the student, or shown on request
    settings: str = ""  # what the controls were left at, as in a link
    words: str = ""


class Work(NamedTuple):
    """An open step as the student left it. None of it is handed in."""

    draft: str = ""  # the prediction, before it is locked in
    settings: str = ""  # as in a link
    drawing: str = ""  # what the student drew by hand, in the exhibit's own form


class Answers:
    """Each step has its own key, read afresh each time, so that two tabs can share a lesson."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._unsaved: dict[str, str] = {}

    @property
    def safe(self) -> bool:
        return not self._unsaved

    @property
    def name(self) -> str:
        return self._get(_NAME)

    @name.setter
    def name(self, text: str) -> None:
        self._set(_NAME, text)

    def to(self, lesson: Lesson, step: Step) -> Answer:
        """What cannot be read counts as not answered."""
        try:
            saved = json.loads(self._get(_key(lesson, step)))
            answer = Answer._make(saved[name] for name in Answer._fields)
            return answer if saved["version"] == VERSION and _fits(answer, step) else Answer()
        except (ValueError, TypeError, KeyError):
            return Answer()

    def change(self, lesson: Lesson, step: Step, **changes: object) -> None:
        answer = self.to(lesson, step)._asdict() | changes
        self._set(_key(lesson, step), json.dumps({"version": VERSION, **answer}))

    def work(self, lesson: Lesson, step: Step) -> Work:
        try:
            saved = json.loads(self._storage.get(_key(lesson, step) + _WORK) or "")
            work = Work._make(saved[name] for name in Work._fields)
            if saved["version"] == VERSION and all(isinstance(text, str) for text in work):
                return work
        except (ValueError, TypeError, KeyError):
            pass
        return Work(settings=self.to(lesson, step).settings)

    def keep_work(self, lesson: Lesson, step: Step, work: Work) -> None:
        """Work is quickly done again, so a refusal to keep it is no cause for a warning."""
        key = _key(lesson, step) + _WORK
        if not self._storage.set(key, json.dumps({"version": VERSION, **work._asdict()})):
            self._storage.remove(key)

    def done(self, lesson: Lesson) -> int:
        return sum(bool(self.to(lesson, step).outcome) for step in lesson.steps)

    def forget(self, lesson: Lesson) -> None:
        """The name belongs to every lesson, so it goes only with the last answer."""
        keys = {key for key in [*self._storage.keys(), *self._unsaved] if key.startswith(_PREFIX)}
        doomed = {key for key in keys if key.startswith(f"{_PREFIX}{lesson.name}.")}
        if all(key == _NAME or key.endswith(_WORK) for key in keys - doomed):
            doomed.add(_NAME)
        for key in doomed:
            self._storage.remove(key)
            self._unsaved.pop(key, None)

    def table(self, lesson: Lesson) -> Table:
        rows = []
        for place, step in enumerate(lesson.steps, 1):
            (prediction, outcome, settings, words), question = self.to(lesson, step), step.question
            row = {"participant": self.name.strip(), "lesson": lesson.name, "step": place}
            row |= {"title": step.title, "question": question.text.plain}
            row["prediction"] = "" if prediction is None else question.said(prediction).plain
            # A file downloaded half way must not give away the steps that are left.
            row["answer"] = question.truth.plain if outcome else ""
            row["right"] = int(question.is_right(prediction or 0)) if outcome else ""
            row |= {"outcome": outcome, "settings": settings, "reflection": step.reflection.plain}
            rows.append(row | {"words": words, "format_version": VERSION})
        return Table.from_rows(rows)

    def _get(self, key: str) -> str:
        return self._unsaved.get(key, self._storage.get(key) or "")

    def _set(self, key: str, text: str) -> None:
        self._unsaved[key] = text
        if self._storage.set(key, text):
            del self._unsaved[key]


def _key(lesson: Lesson, step: Step) -> str:
    return f"{_PREFIX}{lesson.name}.{step.key}"


def _fits(answer: Answer, step: Step) -> bool:
    prediction, options = answer.prediction, step.question.options
    if not all(isinstance(text, str) for text in answer[1:]) or answer.outcome not in _OUTCOMES:
        return False
    if prediction is None:
        return not answer.outcome
    return prediction in range(len(options)) if options else math.isfinite(prediction)
