"""SQLAlchemy columns whose default is a Sleet ID."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import BigInteger, Column  # type: ignore[import]

from ._default import as_bigint, next_id
from ._native import Generator

__all__ = ["id_column", "id_default"]


def id_default(generator: Generator[Any] | str | None = None) -> Callable[[], int]:
    """Return a `default=` for a BigInteger column.

    `generator` is a Generator, a name from sleet.create(), or None for the default generator.
    """

    def take() -> int:
        if isinstance(generator, Generator):
            return as_bigint(generator.next())
        return as_bigint(next_id(generator))

    return take


def id_column(
    name: str | None = None, *, generator: Generator[Any] | str | None = None, **column: Any
) -> Any:
    """Return a bigint primary key that is filled on INSERT. Other keywords go to Column."""
    # Without autoincrement=False a row inserted by plain SQL could get a key from the database.
    column = {"primary_key": True, "autoincrement": False, **column}
    return Column(name=name, type_=BigInteger, default=id_default(generator), **column)
