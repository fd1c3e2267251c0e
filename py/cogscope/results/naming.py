"""What cells and grouping columns are called, in sentences and in tables."""

from collections.abc import Mapping
from typing import Any


def cell_name(key: Mapping[str, Any]) -> str:
    return ", ".join(f"{spoken(name)} {value}" for name, value in key.items()) or "all trials"


def spoken(column: str) -> str:
    return column.replace("_", " ")


def beside(key: Mapping[str, Any], results: Mapping[str, Any]) -> dict[str, Any]:
    """Grouping columns, then results. A user's column may well be called `n`."""
    return {f"{k} (group)" if k in results else k: v for k, v in key.items()} | dict(results)
