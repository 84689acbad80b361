"""SHA3-224 of 1,144 free message bits, beside Reifier if it is given the interpreter of an environment that has it.

python3.12 -m venv peer && peer/bin/pip install reifier==0.0.3
python benchmarks/programs.py peer/bin/python
"""

import hashlib
import json
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import Targets, medians, seconds_per_call
from scipy.sparse import csr_array

import limen

HERE = Path(__file__).parent
MESSAGE_BYTES = 143
PEER_BATCHES, OWN_BATCH = (16, 64, 256), 32_768


class Side(NamedTuple):
    """`rate` measures the messages a second on one thread, from bits to bits in that side's own layout."""

    name: str
    neurons: int
    depth: int
    weight: int
    build_seconds: float  # from the function to strict layers
    rate: Callable[[], float]


def timed(job):
    start = time.process_time()
    return job(), time.process_time() - start


def messages(count):
    return np.random.default_rng(0).integers(256, size=(count, MESSAGE_BYTES), dtype=np.uint8)


def require_right(digests):
    if list(map(bytes, digests)) != [hashlib.sha3_224(bytes(message)).digest() for message in messages(len(digests))]:
        sys.exit("a digest differs from hashlib's")


def own_side():
    function = runpy.run_path(str(HERE.parent / "examples" / "sha3.py"))["sha3_224"]
    circuit, build = timed(lambda: limen.program(function, bits=8 * MESSAGE_BYTES))
    layers, layering = timed(lambda: limen.layered(circuit))
    simulator, preparing = timed(lambda: limen.Simulator(circuit, threads=1))
    print(f"Limen: {limen.info(circuit)}")
    print(
        f"  CPU seconds: {build:.1f} to build, {layering:.1f} to lay out in layers, {preparing:.1f} to prepare to run"
    )
    bits = np.unpackbits(messages(OWN_BATCH), axis=1, bitorder="little")
    run = partial(simulator.run_packed, np.packbits(bits.T, axis=1).copy().view(np.uint64))
    require_right(np.packbits(np.unpackbits(run().view(np.uint8), axis=1).T, axis=1, bitorder="little"))
    heaviest = max(abs(weight) for layer in layers for terms in layer.sums for weight in terms.values())
    return Side(
        "Limen", layers.neurons, layers.depth, heaviest, build + layering, lambda: OWN_BATCH / seconds_per_call(run)
    )


def peer_side(interpreter):
    """Its own evaluator takes one message at a time. Sparse products of bytes, in their best batch, are far faster."""
    with tempfile.TemporaryDirectory() as folder:
        command = [interpreter, HERE / "reifier_sha3.py", path := Path(folder) / "layers.npz"]
        figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        with np.load(path) as arrays:
            saved = [(arrays[f"terms{i}"].T, arrays[f"biases{i}"]) for i in range(len(arrays) // 2)]
    print(f"Reifier: {figures['build']:.1f} CPU seconds and {figures['peak_bytes'] / 2**30:.1f} GiB to build")
    print(f"  its own evaluator takes {figures['own_rate']:.2f} messages a second")
    layers, widths = [], [8 * MESSAGE_BYTES, *(len(biases) for _, biases in saved)]
    for ((rows, columns, weights), biases), width in zip(saved, widths, strict=False):
        matrix = csr_array((weights.astype(np.int8), (rows, columns)), shape=(len(biases), width))
        layers.append((matrix, -biases.astype(np.int8)[:, None]))

    def run(values):
        for matrix, thresholds in layers:
            values = (matrix @ values >= thresholds).view(np.int8)
        return values

    def rate():
        return max(values.shape[1] / seconds_per_call(partial(run, values)) for values in batches)

    batches = [np.unpackbits(messages(count), axis=1).T.astype(np.int8, order="C") for count in PEER_BATCHES]
    require_right(np.packbits(run(batches[0]).T, axis=1))
    heaviest = max(int(abs(terms[2]).max()) for terms, _ in saved)
    return Side("Reifier", sum(widths[1:]), len(layers), heaviest, figures["build"], rate)


def main(interpreter=None):
    sides = [own_side()]
    sides += [peer_side(interpreter)] if interpreter else []
    rates = medians(*(side.rate for side in sides), rounds=5)
    for side, rate in zip(sides, rates, strict=True):
        print(
            f"{side.name}: {side.neurons:,} neurons in {side.depth} strict layers, largest weight {side.weight}, "
            f"{rate:,.0f} messages a second"
        )
    if not interpreter:
        print("To compare with Reifier, give the Python interpreter of an environment that has it.")
        return
    targets, (own, peer) = Targets(), sides
    targets.check("neurons, as a share of Reifier's", own.neurons / peer.neurons, most=0.5)
    targets.check("depth, against Reifier's", own.depth, most=peer.depth)
    targets.check("times as fast to build, layering included", peer.build_seconds / own.build_seconds, least=5)
    targets.check("times as fast to evaluate", rates[0] / rates[1], least=100)
    targets.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
