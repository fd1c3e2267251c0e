"""The parts of short programs in R and Python."""

from collections.abc import Iterable, Mapping, Sequence

Arguments = Mapping[str, float | str]


class Code(str):
    """An argument that is written as it stands, without quotes."""

    __slots__ = ()


def r_call(function: str, *rows: Arguments) -> str:
    return _call(function, " = ", rows)


def python_call(function: str, *rows: Arguments) -> str:
    return _call(function, "=", rows)


def bmm_fit(model: str, parameters: Iterable[str], *rows: Arguments) -> list[str]:
    """The lines that fit one of bmm's models, with one value for each parameter."""
    return [
        r_call(f"model <- {model}", *rows),
        f"formula <- bmf({', '.join(f'{name} ~ 1' for name in parameters)})",
        "fit <- bmm(formula = formula, data = my_data, model = model)",
    ]


def number_list(numbers: Sequence[float]) -> str:
    return ", ".join(f"{number:.7g}" for number in numbers)


def literal(value: float | str) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Code) else f'"{value}"'
    return f"{value:.10g}"


def _call(start: str, equals: str, rows: Iterable[Arguments]) -> str:
    """Each row of arguments has its own line, so the listing keeps its height as numbers change."""
    lines = (
        ", ".join(f"{name}{equals}{literal(value)}" for name, value in row.items())
        for row in rows
        if row
    )
    return f"{start}(" + ",\n    ".join(lines) + ")"
