"""Calls a user's function on words, and names its ports."""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from limen.circuit.builder import PortList
from limen.errors import LimenError, listing, require_integer
from limen.programs.trace import Trace
from limen.programs.vector import MAX_WORD_BITS
from limen.programs.word import Word

Widths = int | Sequence["Widths"]
Bits = Widths | Mapping[str, Widths]


class Traced(NamedTuple):
    trace: Trace
    inputs: PortList
    outputs: PortList
    literals: list[int]  # of the outputs, in flat order


def traced(function: Callable[..., Any], bits: Bits, signed: bool | Collection[str]) -> Traced:
    found = Traced(Trace(), PortList("input"), PortList("output"), [])
    signature = _signature(function)
    widths = _widths(signature, bits)
    signed_names = list(widths) if signed is True else [signed] if isinstance(signed, str) else signed or []
    _require_known(signed_names, widths, "signed")

    def argument(name: str, width: Widths, is_signed: bool) -> Any:
        if _is_list(width):
            return [argument(own, item, is_signed) for own, item in _numbered(name, width)]
        width = require_integer(f"the width of {name}", width, 1, MAX_WORD_BITS)
        found.inputs.add(name, width, is_signed)
        return Word.from_bits(found.trace, found.trace.inputs(width), is_signed)

    arguments = signature.bind_partial()
    arguments.arguments.update({name: argument(name, own, name in signed_names) for name, own in widths.items()})
    arguments.apply_defaults()
    result = function(*arguments.args, **arguments.kwargs)
    for name, value in _leaves(result.items() if isinstance(result, Mapping) else [("out", result)]):
        if not isinstance(value, (Word, int, np.integer)):
            raise LimenError(f"the result {name} must be a word or an integer, not {type(value).__name__}")
        word = Word.of(found.trace, value)
        found.outputs.add(name, word.width, word.signed)
        found.literals.extend(word.bits)
    if not found.literals:
        raise LimenError("a program must return at least one word")
    return found


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):
        raise LimenError(f"a program must be a function with named parameters, not {function!r}") from None


def _widths(signature: inspect.Signature, bits: Bits) -> dict[str, Widths]:
    """A parameter with a default is an input only if it is named."""
    named = {name: p for name, p in signature.parameters.items() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    required = [name for name, parameter in named.items() if parameter.default is parameter.empty]
    if isinstance(bits, Mapping):
        _require_known(bits, named, "bits")
        if missing := [name for name in required if name not in bits]:
            raise LimenError(f"bits must give a width for {listing(missing)}")
        widths = {name: bits[name] for name in named if name in bits}
    else:
        given = bits if isinstance(bits, Sequence) else [bits] * len(required)
        if len(given) != len(required):
            raise LimenError(
                f"bits must give one width for each of the parameters ({listing(required)}), not {len(given)}; "
                "for a list of words, write bits={'name': [8, 8]}"
            )
        widths = dict(zip(required, given, strict=True))
    if not widths:
        raise LimenError("a program must have a named parameter, to be its input")
    return widths


def _require_known(names: Collection[str], known: Collection[str], option: str) -> None:
    if unknown := [repr(name) for name in names if name not in known]:
        raise LimenError(f"{option} names {listing(unknown)}, but the inputs can only be {listing(known)}")


def _is_list(value: object) -> bool:
    return isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _numbered(name: str, items: Any) -> Iterator[tuple[str, Any]]:
    """x0, x1, ..., and x0_0, x0_1, ... within x0."""
    return ((f"{name}{'_' * str(name)[-1:].isdigit()}{i}", item) for i, item in enumerate(items))


def _leaves(named: Any) -> Iterator[tuple[str, Any]]:
    for name, value in named:
        yield from _leaves(_numbered(name, value)) if _is_list(value) else [(name, value)]
