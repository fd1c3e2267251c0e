import pytest

from cogscope.errors import InputError
from cogscope.numerics.jobs import Progress
from cogscope.pages.kit.job_queue import JobQueue


def counting(log, name, steps):
    for step in range(steps):
        log.append(name)
        yield Progress(step / steps)
    return name.upper()


def drain(queue):
    while queue:
        queue.step()


def test_an_urgent_job_cuts_in_and_the_other_then_goes_on():
    queue, log = JobQueue(("draw", "fit")), []
    queue.put("fit", counting(log, "fit", 3), log.append)
    queue.step()
    queue.put("draw", counting(log, "old", 5))
    queue.put("draw", counting(log, "draw", 2))
    drain(queue)
    assert log == ["fit", "draw", "draw", "fit", "fit", "FIT"]


def test_a_job_can_put_another_in_its_own_place():
    queue, log = JobQueue(("fit",)), []

    def first():
        yield Progress(0)
        queue.put("fit", counting(log, "second", 1))

    queue.put("fit", first())
    drain(queue)
    assert log == ["second"]


def test_an_error_ends_only_its_own_job():
    def failing():
        yield Progress(0)
        raise InputError("No.")

    queue = JobQueue(("draw", "fit"))
    queue.put("fit", counting([], "fit", 1))
    queue.put("draw", failing())
    with pytest.raises(InputError):
        drain(queue)
    assert "fit" in queue and "draw" not in queue
