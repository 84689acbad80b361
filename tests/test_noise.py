from fractions import Fraction

import numpy as np
import pytest
from reference import unpack
from scipy import stats

from limen.logic.network import Network
from limen.simulation import cells
from limen.simulation.kernel import play
from limen.simulation.noise import plan_noise
from limen.simulation.tape import record


def draw(operation, rate, wires, blocks, seed=0, first_block=0):
    network = Network()
    leaves = network.leaves(wires)
    words = np.empty((wires, 32 * blocks), np.uint64)
    play(
        record(network, {operation: leaves}, leaves),
        words[:0],
        words,
        range(blocks),
        plan_noise(rate, seed),
        first_block,
    )
    return words


def test_coins_are_numpys_sfc64():
    key, lane, block = plan_noise(0, 5).key, 3, 7
    generator = np.random.SFC64()
    start = np.array([key[0] ^ np.uint64(8 * block + lane), key[1], key[2], 1], np.uint64)
    generator.state = generator.state | {"state": {"state": start}}
    coins = draw(cells.COIN, 0, wires=2, blocks=1, seed=5, first_block=block)
    assert coins.ravel()[lane::8].tolist() == generator.random_raw(32)[24:].tolist()


@pytest.mark.parametrize("rate", [1e-9, 1e-4, 0.001, 0.0234, 0.1, 1 / 3, 0.5])
def test_the_plan_does_not_round_the_rate(rate):
    noise = plan_noise(rate, 0)
    mean_hits = sum(1 - Fraction(int(limit), 2**64) for limit in noise.hit_limits)
    sparse, dense = -np.expm1(-float(mean_hits) / (16 * 2048)), noise.digits / 2**noise.digit_count
    assert dense + (1 - dense) * sparse == pytest.approx(rate, rel=1e-12)


@pytest.mark.parametrize("rate", [1e-4, 0.001, 0.0234, 0.1, 1 / 3, 0.5])
def test_noise_has_its_rate_on_every_wire_and_in_every_place(rate):
    words = draw(cells.NOISE, rate, wires=37, blocks=400)
    bits = unpack(words).reshape(37, 400, 2048)
    for axes in [(0, 1, 2), (1, 2), (0, 2), (0, 1)]:
        counts = np.ravel(bits.sum(axis=axes, dtype=int))
        size = bits.size // len(counts)
        chi_squared = ((counts - size * rate) ** 2).sum() / (size * rate * (1 - rate))
        assert 1e-4 < stats.chi2.sf(chi_squared, len(counts)) < 1 - 1e-4


@pytest.mark.parametrize("rate", [0.01, 0.1])
def test_the_damaged_gates_of_a_trial_are_binomial(rate):
    damaged = unpack(draw(cells.NOISE, rate, wires=100, blocks=200)).sum(axis=0, dtype=int)
    most = int(stats.binom.isf(1e-4, 100, rate))
    expected = np.append(stats.binom.pmf(range(most), 100, rate), stats.binom.sf(most - 1, 100, rate))
    assert stats.chisquare(np.bincount(damaged.clip(max=most)), expected * len(damaged)).pvalue > 1e-4


def test_a_block_depends_only_on_the_seed_and_its_number():
    whole = draw(cells.NOISE, 0.1, wires=20, blocks=4)
    assert np.array_equal(whole[:, 96:], draw(cells.NOISE, 0.1, wires=20, blocks=1, first_block=3))
    assert not np.array_equal(whole, draw(cells.NOISE, 0.1, wires=20, blocks=4, seed=1))
