"""The rules that every circuit keeps, checked on those that come from a file."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import chain

import numpy as np

from limen.circuit.circuit import Circuit, Kind
from limen.circuit.ports import Port


def broken_rule(circuit: Circuit) -> str | None:
    return next((rule for rule, holds in _rules(circuit) if not holds), None)


def _rules(circuit: Circuit) -> Iterator[tuple[str, object]]:
    """Each rule may rely on those before it."""
    kinds, sources, outputs, sizes = (
        circuit.kinds,
        circuit.sources,
        circuit.output_nodes,
        np.diff(circuit.starts),
    )
    yield (
        "each node needs a kind, a count of terms and a bias",
        len(kinds) == len(sizes) == len(circuit.biases),
    )
    yield "each node must be of a known kind", np.isin(kinds, list(Kind)).all()
    yield (
        "the terms must match their counts",
        (sizes >= 0).all() and sizes.sum() == len(sources) == len(circuit.weights),
    )
    owners, is_bit = circuit.term_owners(), kinds == Kind.BIT
    yield "a node must read only earlier nodes", ((sources >= 0) & (sources < owners)).all()
    yield "a node must list each source once", np.diff(np.sort(owners * len(kinds) + sources)).all()
    yield "no weight may be zero", all(circuit.weights)
    yield "an input must read nothing", not sizes[kinds == Kind.INPUT].any()
    yield (
        "a bit needs one source and a position",
        (sizes[is_bit] == 1).all() and (circuit.biases[is_bit] >= 0).all(),
    )
    yield (
        "bits, and only bits, read summation gates",
        ((kinds[sources] == Kind.SUMMATION) == is_bit[owners]).all(),
    )
    yield "no node may read an output's vote", Kind.READER not in kinds[sources]
    yield "each output must be a node", ((outputs >= 0) & (outputs < len(kinds))).all()
    forms = outputs[kinds[outputs] == Kind.FORM]
    are_constants = not sizes[forms].any() and set(circuit.biases[forms]) <= {0, 1}
    yield "each output must be a wire or a constant", are_constants and Kind.SUMMATION not in kinds[outputs]
    yield "the input ports must name each input once", _name_each_once(circuit.inputs, circuit.input_count)
    yield "the output ports must name each output once", _name_each_once(circuit.outputs, len(outputs))
    yield "a port must be signed or not", all(type(port.signed) is bool for port in circuit.inputs + circuit.outputs)
    if circuit.origin:
        yield (
            "an origin needs a function, its operands and a digest",
            [*map(type, vars(circuit.origin).values())] == [str, dict, str],
        )
    if circuit.guarantee:
        types = tuple(map(type, astuple(circuit.guarantee)))
        well_formed = types == (str, int, float, float) and 0 < circuit.guarantee.fault_rate < 1
        yield "a guarantee needs a method, a width, a rate and a bound", well_formed


def _name_each_once(ports: Sequence[Port], count: int) -> bool:
    positions = np.fromiter(chain.from_iterable(port.positions for port in ports), np.int64)
    return (
        all(isinstance(port.name, str) and port.name and port.width for port in ports)
        and all(isinstance(port.first_index, int) or (port.first_index, port.width) == (None, 1) for port in ports)
        and len({port.name for port in ports}) == len(ports)
        and np.array_equal(np.sort(positions), np.arange(count))
    )
