"""Limen's simulator beside SciPy sparse, PyTorch and onnxruntime on the same circuit, in vectors per CPU second.

Each runs on one thread, in whichever exported form and size of batch suits it best, and must give Limen's outputs.
"""

import sys
from contextlib import suppress
from functools import partial
from itertools import pairwise

import numpy as np
import onnxruntime
import torch
from harness import CORPUS, Targets, seconds_per_call

import limen
from limen.exports.exact import FLOAT32, FLOAT64, exact_stages

VECTORS = 128_000
BATCHES = (64, 512, 4096)
MOST_LAYERED_WIRES = 10**6  # past this, the compact form is far the faster
USUAL = {"fault_rate": 0.1, "max_failure": 1e-6}


def perceptron(draw, *sizes: int) -> limen.Circuit:
    layers = [(draw((rows, columns)), np.zeros(rows)) for columns, rows in pairwise(sizes)]
    return limen.from_perceptron(layers, activation="sign", inputs="pm1")


RANDOM = np.random.default_rng(0)
BUILT = {
    "parity 1024": lambda: limen.build("parity", bits=1024, max_depth=3),
    "compare 64": lambda: limen.build("compare", bits=64),
    "add 48": lambda: limen.build("add", bits=48),
    "multiply 12": lambda: limen.build("multiply", bits=12),
    "multiply 32": lambda: limen.build("multiply", bits=32),
    "sort 12 of 10 bits": lambda: limen.build("sort", bits=10, operands=12),
    "table of 12": lambda: limen.build("table", table=RANDOM.integers(2, size=2**12)),
    "c880, hardened": lambda: limen.harden(limen.load(CORPUS / "iscas85" / "c880.bench"), **USUAL),
    "multiply 12, hardened": lambda: limen.harden(limen.build("multiply", bits=12), **USUAL),
}
DENSE = {
    "784-256-10, ±1": lambda: perceptron(partial(RANDOM.choice, [-1, 1]), 784, 256, 10),
    "784-256-10, int8": lambda: perceptron(partial(RANDOM.integers, -127, 128), 784, 256, 10),
}


def in_scipy(circuit: limen.Circuit, form: str):
    network, number = exact_stages(circuit, form, [FLOAT32, FLOAT64])
    stages = [(s, s.weights.astype(number), s.bias.astype(number)[:, None]) for s in network.stages]
    starts = network.starts.tolist()

    def run(bits):
        values = np.empty((starts[-1], len(bits)), number)
        values[: network.inputs] = bits.T
        for (stage, weights, bias), start, stop in zip(stages, starts, starts[1:], strict=False):
            sums = weights @ values[stage.first : stage.first + weights.shape[1]]
            (np.greater_equal if stage.activation == "step" else np.subtract)(sums, -bias, out=values[start:stop])
        return values[network.outputs].T

    return run


def in_torch(circuit: limen.Circuit, form: str):
    module = limen.to_torch(circuit, form)
    return torch.inference_mode()(lambda bits: module(torch.from_numpy(bits)).numpy())


def in_onnxruntime(circuit: limen.Circuit, form: str):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(limen.to_onnx(circuit, form).SerializeToString(), options)
    return lambda bits: session.run(None, {"inputs": bits})[0]


PEERS = {"SciPy": in_scipy, "PyTorch": in_torch, "onnxruntime": in_onnxruntime}


def rate(job, vectors: int) -> float:
    job()
    return vectors / seconds_per_call(job)


def best_rate(prepare, circuit: limen.Circuit, inputs, outputs) -> float:
    rates = []
    for form in ["compact", "layered"][: 1 + (limen.info(circuit).wires <= MOST_LAYERED_WIRES)]:
        with suppress(limen.LimenError):  # a form that would not be exact
            run = prepare(circuit, form)
            assert np.array_equal(run(inputs[:512]), outputs[:512])
            rates += [rate(partial(run, inputs[:batch]), batch) for batch in BATCHES]
    return max(rates)


def as_rows(words, count: int = BATCHES[-1], dtype: str = "f4"):
    return np.unpackbits(words.view(np.uint8), axis=1, count=count, bitorder="little").T.astype(dtype, order="C")


def port_values(port: limen.Port):
    if port.width <= 64:
        return RANDOM.integers(2**port.width, size=VECTORS, dtype=np.uint64)
    return np.array([int.from_bytes(RANDOM.bytes(port.width // 8)) for _ in range(VECTORS)], object)


def ratios(label: str, circuit: limen.Circuit) -> dict[str, float]:
    """Of each way to call the simulator, to the fastest peer."""
    simulator = limen.Simulator(circuit, threads=1)
    words = RANDOM.integers(2**64, size=(circuit.input_count, VECTORS // 64), dtype=np.uint64)
    inputs, outputs = as_rows(words), as_rows(simulator.run_packed(words))
    peers = {name: best_rate(prepare, circuit, inputs, outputs) for name, prepare in PEERS.items()}
    own = {
        "run_packed": rate(partial(simulator.run_packed, words), VECTORS),
        "run_bits": rate(partial(simulator.run_bits, as_rows(words, VECTORS, "?")), VECTORS),
        "run": rate(partial(simulator.run, {port.name: port_values(port) for port in circuit.inputs}), VECTORS),
    }
    print(f"{label}, {circuit.gates:,} gates:", ", ".join(f"{name} {n:.2e}" for name, n in (own | peers).items()))
    return {name: own_rate / max(peers.values()) for name, own_rate in own.items()}


def main(wanted: list[str]) -> None:
    torch.set_num_threads(1)
    targets = Targets()
    for label, make in (BUILT | DENSE).items():
        if not wanted or label in wanted:
            for call, ratio in ratios(label, make()).items():
                if label in BUILT and call == "run_packed":  # a dense layer suits a matrix product
                    targets.check(f"  {call}: times the fastest peer", ratio, 10)
                else:
                    print(f"  {call + ': times the fastest peer':<62} {ratio:>10,.2f}", flush=True)
    targets.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
