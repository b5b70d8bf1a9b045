"""The default generator, and named ones, for code that passes no generator around."""

from collections.abc import Callable
from typing import Any, overload

from . import _shared
from ._errors import ClosedError, OptionError, UnsupportedError
from ._native import Generator
from ._options import Option, render
from ._values import c_text


class _Setup:
    """What configure() replaces in one step, so that no thread caches an old generator in it."""

    def __init__(self, options: dict[str, Option]) -> None:
        self.options = options
        self.rendered = render(options)
        self.next_of: dict[str | None, Callable[[], Any]] = {}
        self.keys: set[_shared.Key] = set()

    def generator(self, name: str | None) -> Generator[Any]:
        key: _shared.Key = (self.rendered,)
        if name is not None:
            key = (self.rendered, c_text(name, "the name", OptionError))
        generator = _shared.shared(key)
        self.keys.add(key)
        return generator


_setup = _Setup({})


def configure(**options: Option) -> None:
    """Set the options behind next_id(), in place of any set before. They win over SLEET_*.

    It opens nothing: a bad option is reported by the first call that needs an ID.
    """
    global _setup
    old, new = _setup, _Setup(options)
    if new.rendered != old.rendered:
        _setup = new
        for key in list(old.keys):
            _shared.forget(key)


def configured(*names: str) -> dict[str, Option]:
    return {name: _setup.options.get(name) for name in names}


def default_generator(name: str | None = None) -> Generator[Any]:
    """Return the generator that next_id(name) uses, which the whole process shares."""
    return _setup.generator(name)


@overload
def next_id() -> int: ...


@overload
def next_id(name: str | None) -> Any: ...


def next_id(name: str | None = None) -> Any:
    """Return one ID from the default generator, or from the one that create() gave `name`."""
    setup = _setup
    try:
        return setup.next_of[name]()
    except (KeyError, ClosedError):
        pass
    take = setup.next_of[name] = setup.generator(name).next
    return take()


def as_bigint(id: int | str) -> int:
    """An ID for a 64-bit column. A short stamp of digits alone is one too."""
    if isinstance(id, str) and not (id.isdigit() and int(id).bit_length() < 64):
        raise UnsupportedError(f"the stamp {id} fits no 64-bit column; keep it in a text column")
    return int(id)
