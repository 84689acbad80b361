"""The strictly layered perceptron: each layer is Linear then a step, and reads only the layer before."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from operator import itemgetter

from limen.circuit.circuit import Circuit, Terms
from limen.circuit.draft import without_zeros
from limen.circuit.staircase import Staircase
from limen.display import html_table
from limen.errors import LimenError
from limen.exports.flattening import as_signals
from limen.exports.placement import thriftiest
from limen.exports.signals import Signals, Step, require_terms
from limen.garbage import without_collection

MAX_NEURONS = 5_000_000

_Readings = dict[int, tuple[Terms, int]]  # signal -> its value, as a sum of one layer's neurons and a constant


@dataclass
class Layer:
    """Each neuron is a step of one of `sums`, whose sources are the `width_before` neurons of the layer before."""

    width_before: int
    sums: list[Terms] = field(default_factory=list)
    neurons: list[Step] = field(default_factory=list)


@without_collection()
def layered(circuit: Circuit) -> "Layers":
    """The circuit as a strictly layered perceptron. It is counted at once, and written out only when iterated."""
    return Layers(as_signals(circuit))


class Layers:
    """`widths` has the neurons of each layer, copies included. The inputs are no layer; the outputs are the last."""

    def __init__(self, signals: Signals) -> None:
        self._signals, self._placed = signals, thriftiest(signals)
        self._stairs = self._choose_stairs()
        changes = [0] * (self.depth + 2)
        for top, born, last in zip(signals.tops, self._placed.born, self._placed.last, strict=True):
            changes[born + 1] += top
            changes[last + 1] -= top
        widths = list(accumulate(changes))
        for index, layer in self._placed.layers.items():
            gates, others = self._steps(index)
            widths[layer] += len(gates) + len(others)
        self.widths = (*widths[1 : self.depth], len(signals.outputs))

    @property
    def inputs(self) -> int:
        return len(self._signals.inputs)

    @property
    def depth(self) -> int:
        return self._placed.depth

    @property
    def neurons(self) -> int:
        return sum(self.widths)

    def __repr__(self) -> str:
        return f"<Layers: {self.neurons} neurons in {self.depth} layers>"

    def _repr_html_(self) -> str:
        return html_table("Layers", {"neurons": self.neurons, "depth": self.depth, "widths": self.widths})

    def __iter__(self) -> Iterator[Layer]:
        if self.neurons > MAX_NEURONS:
            raise LimenError(f"strictly layered, this has {self.neurons:,} neurons, and the limit is {MAX_NEURONS:,}")
        sums_by_layer: list[list[int]] = [[] for _ in range(self.depth + 1)]
        for index, number in self._placed.layers.items():
            sums_by_layer[number].append(index)
        readings: _Readings = {signal: ({i: 1}, 0) for i, signal in enumerate(self._signals.inputs)}
        width = len(readings)
        for number, indices in enumerate(sums_by_layer[1:], start=1):
            require_terms(sum([len(readings[signal][0]) for index in indices for signal in self._signals.sums[index]]))
            if number == self.depth:
                yield self._output_layer(width, readings)
            else:
                readings = self._fill(layer := Layer(width), number, indices, readings)
                width = len(layer.neurons)
                yield layer

    def _choose_stairs(self) -> dict[int, Staircase]:
        """A digit with a slope needs its sum's sources carried beside it. More steps in their place may cost less."""
        signals, last = self._signals, self._placed.last
        sloped = {s: digit for s, digit in signals.digits.items() if last[s] and digit.stairs.slope}
        born = {s: self._placed.born[s] for s in sloped}
        missing = {s: [t for t in signals.sums[d.sum] if last[t] < born[s]] for s, d in sloped.items()}
        sharers = Counter(source for sources in missing.values() for source in sources)
        chosen = {s: digit.stairs for s, digit in signals.digits.items()}
        for signal, sources in missing.items():
            stairs = chosen[signal]
            if stairs.high - stairs.low - len(stairs.jumps) <= sum(signals.tops[s] / sharers[s] for s in sources):
                chosen[signal] = stairs.levelled()
            else:
                for source in sources:
                    last[source] = born[signal]
        return chosen

    def _steps(self, index: int) -> tuple[list[int], list[int]]:
        """The neurons that read a sum: its gates, and the thresholds of the other steps that its digits take."""
        gates, taken, wanted = [], set(), set[int]()
        for signal in self._placed.made[index]:
            if signal in self._stairs:
                wanted.update(map(itemgetter(0), self._stairs[signal].jumps))
            else:
                gates.append(signal)
                _, sign, threshold = self._signals.gates[signal]
                if sign > 0:
                    taken.add(threshold)
        return gates, sorted(wanted - taken)

    def _fill(self, layer: Layer, number: int, indices: list[int], before: _Readings) -> _Readings:
        readings: _Readings = {}
        for signal, (terms, constant) in before.items():
            if self._placed.last[signal] >= number:  # a value from 0 to top is the count of the steps that it reaches
                first, levels = len(layer.neurons), range(1, self._signals.tops[signal] + 1)
                layer.neurons += [Step(len(layer.sums), 1, level - constant) for level in levels]
                layer.sums.append(terms)
                readings[signal] = (dict.fromkeys(range(first, len(layer.neurons)), 1), 0)
        for index in indices:
            sources, neuron_of = self._signals.sums[index], {}
            terms, constant = _read(sources, before)
            gates, others = self._steps(index)
            steps = [*map(self._signals.gates.__getitem__, gates), *(Step(index, 1, at) for at in others)]
            for step, gate in zip_longest(steps, gates):
                neuron_of[step] = len(layer.neurons)
                layer.neurons.append(Step(len(layer.sums), step.sign, step.threshold - step.sign * constant))
                if gate is not None:
                    readings[gate] = ({neuron_of[step]: 1}, 0)
            layer.sums.append(terms)
            for digit in filter(self._stairs.__contains__, self._placed.made[index]):
                _, _, slope, jumps, offset = self._stairs[digit]
                line, _ = _read({source: slope * weight for source, weight in sources.items() if slope}, readings)
                readings[digit] = (line | {neuron_of[Step(index, 1, at)]: height for at, height in jumps}, offset)
        return readings

    def _output_layer(self, width: int, before: _Readings) -> Layer:
        layer, rows = Layer(width), dict[int, tuple[int, int]]()
        for signal in self._signals.outputs:
            is_copy = signal in before
            index, sign, threshold = Step(~signal, 1, 1) if is_copy else self._signals.gates[signal]
            if index not in rows:
                terms, constant = before[signal] if is_copy else _read(self._signals.sums[index], before)
                rows[index] = (len(layer.sums), constant)
                layer.sums.append(terms)
            row, constant = rows[index]
            layer.neurons.append(Step(row, sign, threshold - sign * constant))
        return layer


def _read(sources: Terms, readings: _Readings) -> tuple[Terms, int]:
    terms: Terms = {}
    constant = 0
    for signal, factor in sources.items():
        neurons, offset = readings[signal]
        constant += factor * offset
        for neuron, weight in neurons.items():
            terms[neuron] = terms.get(neuron, 0) + factor * weight
    return without_zeros(terms), constant
