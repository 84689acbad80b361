"""Trains a small binarised classifier of noisy digits, and kills every tenth neuron before and after hardening."""

from dataclasses import replace

import numpy as np

import limen
from limen.circuit.circuit import Kind

GLYPHS = """
    ### .#. ### ### #.# ### ### ### ### ###
    #.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
    #.# .#. ### .## ### ### ### .#. ### ###
    #.# .#. #.. ..# ..# ..# #.# .#. #.# ..#
    ### ### ### ### ..# ##. ### .#. ### ..#
"""
DIGITS = np.array([[list(part) for part in row.split()] for row in GLYPHS.split("\n")[1:-1]]).transpose(1, 0, 2) == "#"
PIXELS, HIDDEN, NOISE = 15, 24, 0.03


def samples(rng, count):
    """Images of ±1 pixels with a few flipped, and their digits."""
    labels = rng.integers(10, size=count)
    return sign(DIGITS.reshape(10, PIXELS)[labels] - 0.5) * sign(rng.random((count, PIXELS)) - NOISE), labels


def sign(values):
    return np.where(values >= 0, 1, -1)


def trained(rng, steps=3000):
    """Weights of ±1, learnt by passing gradients straight through each sign."""
    first, second, biases = rng.normal(0, 0.1, (HIDDEN, PIXELS)), rng.normal(0, 0.1, (10, HIDDEN)), np.zeros(HIDDEN)
    for rate in np.linspace(0.02, 0, steps):
        images, labels = samples(rng, 64)
        sums = images @ sign(first).T + biases
        odds = np.exp(sign(sums) @ sign(second).T / 2)
        error = odds / odds.sum(axis=1, keepdims=True) - np.eye(10)[labels]
        back = error @ sign(second) * (abs(sums) <= 3) / 3
        first, second = (first - rate * back.T @ images).clip(-1, 1), (second - rate * error.T @ sign(sums)).clip(-1, 1)
        biases -= rate * back.sum(axis=0)
    return [(sign(first), biases), (sign(second), np.zeros(10))]


def with_every_tenth_neuron_dead(circuit):
    """A dead neuron never fires: it has a bias that no sum can make up for."""
    biases = circuit.biases.copy()
    biases[np.flatnonzero(circuit.kinds == Kind.THRESHOLD)[::10]] = -(2**64)
    return replace(circuit, biases=biases, guarantee=None)


def main():
    rng = np.random.default_rng(0)
    (first, biases), (second, _) = layers = trained(rng)
    images, labels = samples(rng, 10_000)
    answers = (sign(images @ first.T + biases) @ second.T).argmax(axis=1)

    def classify(circuit):
        return limen.Simulator(circuit).run({"x": (images > 0) @ (1 << np.arange(PIXELS))})["out"]

    plain = limen.from_perceptron(layers, activation="sign", inputs="pm1", output="argmax")
    hardened = limen.harden(plain, fault_rate=0.1, max_failure=1e-6, outputs="cables")
    assert (classify(plain) == answers).all()
    print(
        f"The network in NumPy and its circuit agree, and are right on {(answers == labels).mean():.1%} of new images"
    )
    for name, circuit in (("plain", plain), ("hardened", hardened)):
        damaged = classify(with_every_tenth_neuron_dead(circuit))
        report = limen.faults(circuit, fault_rate=0.1, model="stuck-0", trials=10_000)
        print(f"{name}, {circuit.gates:,} neurons:")
        print(f"  with every tenth dead, right on {(damaged == labels).mean():.1%}")
        print(f"  with a random tenth dead, {report.failures:,} of {report.trials:,} answers to random images change")


if __name__ == "__main__":
    main()
