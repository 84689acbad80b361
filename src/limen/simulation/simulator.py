"""Runs a circuit without faults."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from limen.circuit.circuit import Circuit
from limen.errors import LimenError, listing
from limen.logic.lowering import lower
from limen.logic.network import Network
from limen.simulation import cells
from limen.simulation.bit_rows import limbs_to_rows, rows_to_limbs
from limen.simulation.jit import Words
from limen.simulation.kernel import aligned_words, play
from limen.simulation.lanes import BLOCK_WORDS, LANE_WORDS
from limen.simulation.packing import TILE, pack, unpack
from limen.simulation.tape import record
from limen.simulation.threads import in_chunks, thread_count
from limen.simulation.values import from_limbs, limb_count, to_limbs


class Simulator:
    """Prepares a circuit once, to run it many times. Output cables are read by their majority."""

    def __init__(self, circuit: Circuit, threads: int | None = None) -> None:
        self.circuit = circuit
        self._threads = thread_count(threads)
        network = Network()
        inputs = network.leaves(circuit.input_count)
        literals = lower(circuit, network, inputs)
        self._input_count = len(inputs)
        self._tape = record(network, {cells.INPUT: inputs}, [literals[n] for n in circuit.output_nodes.tolist()])
        self._inputs = {port.name: np.array(port.positions, np.intp) for port in circuit.inputs}
        self._outputs = {port.name: np.array(port.positions, np.intp) for port in circuit.outputs}

    def run(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Each output port's value, from each input port's.

        Integers give integers. Arrays broadcast, and give uint64 arrays (int64 for a signed port), or object
        arrays past 64 bits.
        """
        self._check_names(inputs)
        given = [to_limbs(port, inputs[port.name]) for port in self.circuit.inputs]
        shapes = dict.fromkeys(limbs.shape[:-1] for limbs in given)
        try:
            shape = np.broadcast_shapes(*shapes)
        except ValueError:
            raise LimenError(f"the input arrays must have one shape, not {listing(map(str, shapes))}") from None
        count = math.prod(shape)
        wires = self._new_wires(count)
        for name, own in zip(self._inputs, given, strict=True):
            spread = own if own.shape[:-1] == shape else np.broadcast_to(own, (*shape, own.shape[-1])).copy()
            pack(spread.reshape(count, own.shape[-1]), self._inputs[name], wires)
        wires, results = self.run_packed(wires), {}
        for port in self.circuit.outputs:
            limbs = np.empty((count, limb_count(port.width)), np.uint64)
            unpack(wires, self._outputs[port.name], limbs)
            values = from_limbs(port, limbs)
            results[port.name] = values.reshape(shape) if shape else int(values[0])
        return results

    def run_bits(self, bits: ArrayLike) -> NDArray[np.uint8]:
        """Zeros and ones `[..., input wires]` to `[..., output wires]`, in flat order, as the exports take them."""
        bits, width = np.asarray(bits), self._tape.output_count
        if bits.dtype.kind not in "biuf" or bits.shape[-1:] != (self._input_count,):
            raise LimenError(
                f"the bits must be numbers of shape (..., {self._input_count}), not {bits.dtype} of shape {bits.shape}"
            )
        count = math.prod(shape := bits.shape[:-1])
        wires, limbs = self._new_wires(count), np.empty((count, limb_count(width)), np.uint64)
        pack(rows_to_limbs(bits.reshape(count, self._input_count)), np.arange(self._input_count), wires)
        unpack(self.run_packed(wires), np.arange(width), limbs)
        return limbs_to_rows(limbs, width).reshape(*shape, width)

    def run_packed(self, words: Words) -> Words:
        """uint64[input wires, n] to uint64[output wires, n]: 64 vectors a word, wires in flat order."""
        words = np.asarray(words)
        if words.dtype != np.uint64 or words.ndim != 2 or len(words) != self._input_count:
            raise LimenError(
                f"packed inputs must be uint64 of shape ({self._input_count}, n), "
                f"not {words.dtype} of shape {words.shape}"
            )
        inputs, shape = np.require(words, requirements=["C", "A"]), (self._tape.output_count, words.shape[1])
        outputs = aligned_words(math.prod(shape)).reshape(shape)

        def fill(blocks: range) -> None:
            play(self._tape, inputs, outputs, blocks)

        for _ in in_chunks(fill, -(-shape[1] // BLOCK_WORDS), len(self._tape.rows), self._threads):
            pass
        return outputs

    def _new_wires(self, vectors: int) -> Words:
        return np.empty((self._input_count, -(-vectors // TILE) * LANE_WORDS), np.uint64)

    def _check_names(self, inputs: Mapping[str, Any]) -> None:
        if unknown := [repr(name) for name in inputs if name not in self._inputs]:
            raise LimenError(f"there is no input port {listing(unknown)}; the ports are {listing(self._inputs)}")
        if missing := [name for name in self._inputs if name not in inputs]:
            raise LimenError(f"these input ports have no value: {listing(missing)}")
