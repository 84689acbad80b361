"""The one evaluator: runs a tape over blocks of 2,048 vectors."""

from collections.abc import Callable

import numpy as np

from limen.simulation import cells
from limen.simulation.cells import EXTRA, MASK_A, MASK_B, MASK_C, RESULT, SOURCE_BATCH, A, B, C
from limen.simulation.jit import Table, Words, compiled, helper
from limen.simulation.lanes import BLOCK_WORDS, LANE_WORDS, load, prefetch, splat, store
from limen.simulation.noise import Noise, draw_dense, draw_noise, plan_noise, seed_block
from limen.simulation.tape import Tape


def play(
    tape: Tape, inputs: Words, outputs: Words, blocks: range, noise: Noise | None = None, first_block: int = 0
) -> None:
    """Fill those blocks of `outputs`. Noise is seeded as if the arrays began at block `first_block`."""
    noise = noise or plan_noise(0.0, 0)
    slots, generator = aligned_words(tape.slot_count * BLOCK_WORDS), aligned_words(noise.generator_words)
    slots[:BLOCK_WORDS] = 0
    inputs = inputs.view()
    inputs.flags.writeable = False  # one type for every caller's array, and so one compilation
    _run(tape.rows, tape.runs, slots, inputs, outputs, blocks.start, blocks.stop, generator, noise, first_block)


def aligned_words(count: int) -> Words:
    """Uninitialised words that start a cache line."""
    words = np.empty(count + LANE_WORDS, np.uint64)
    skipped = -words.ctypes.data % 64 // 8
    return words[skipped : skipped + count]


def _cell_loop(operation: int) -> Callable[[Words, Table, int, int], None]:
    function = helper(cells.FUNCTIONS[cells.XOR3 if operation == cells.ADDER else operation][0])
    carry = helper(cells.FUNCTIONS[cells.MAJORITY][0])

    @helper
    def loop(slots: Words, rows: Table, start: int, end: int) -> None:
        for i in range(np.uint64(start), np.uint64(end)):
            a, b, c, result, extra = rows[i, A], rows[i, B], rows[i, C], rows[i, RESULT], rows[i, EXTRA]
            flip_a, flip_b, flip_c = splat(rows[i, MASK_A]), splat(rows[i, MASK_B]), splat(rows[i, MASK_C])
            for part in range(0, BLOCK_WORDS, LANE_WORDS):
                x, y = load(slots, a + part) ^ flip_a, load(slots, b + part) ^ flip_b
                z = load(slots, c + part) ^ flip_c
                store(slots, result + part, function(x, y, z))
                if operation == cells.ADDER:
                    store(slots, extra + part, carry(x, y, z))

    return loop


_adder, _and2, _xor2, _and3, _and_or, _and_xor, _xor_and, _mux, _majority, _xor3 = map(
    _cell_loop, range(cells.ADDER, cells.XOR3 + 1)
)


@helper
def _copy_in(inputs: Words, word: int, slots: Words, rows: Table, start: int, end: int) -> None:
    count = inputs.shape[1] - word
    for i in range(start, end):
        slot, wire = rows[i, RESULT], rows[i, EXTRA]
        if count >= BLOCK_WORDS:
            for part in range(0, BLOCK_WORDS, LANE_WORDS):
                place = wire * inputs.shape[1] + word + part
                store(slots, slot + part, load(inputs, place))
                prefetch(inputs, place + BLOCK_WORDS)  # too many rows for the hardware to follow
        else:
            for part in range(count):
                slots[slot + part] = inputs[wire, word + part]


@helper
def _copy_out(outputs: Words, word: int, slots: Words, rows: Table, start: int, end: int) -> None:
    count = outputs.shape[1] - word
    for i in range(start, end):
        slot, wire, flip = rows[i, A], rows[i, EXTRA], rows[i, MASK_A]
        if count >= BLOCK_WORDS:
            for part in range(0, BLOCK_WORDS, LANE_WORDS):
                place = wire * outputs.shape[1] + word + part
                store(outputs, place, load(slots, slot + part) ^ splat(flip))
                prefetch(outputs, place + BLOCK_WORDS)
        else:
            for part in range(count):
                outputs[wire, word + part] = slots[slot + part] ^ np.uint64(np.int64(flip))


@compiled
def _run(
    rows: Table,
    runs: Table,
    slots: Words,
    inputs: Words,
    outputs: Words,
    start_block: int,
    end_block: int,
    generator: Words,
    noise: Noise,
    first_block: int,
) -> None:
    for block in range(start_block, end_block):
        seed_block(generator, noise.key, first_block + block)
        end = 0
        for run in range(len(runs)):
            operation, start, end = runs[run, 0], end, runs[run, 1]
            if operation == cells.ADDER:
                _adder(slots, rows, start, end)
            elif operation == cells.AND2:
                _and2(slots, rows, start, end)
            elif operation == cells.XOR2:
                _xor2(slots, rows, start, end)
            elif operation == cells.AND3:
                _and3(slots, rows, start, end)
            elif operation == cells.AND_OR:
                _and_or(slots, rows, start, end)
            elif operation == cells.AND_XOR:
                _and_xor(slots, rows, start, end)
            elif operation == cells.XOR_AND:
                _xor_and(slots, rows, start, end)
            elif operation == cells.MUX:
                _mux(slots, rows, start, end)
            elif operation == cells.MAJORITY:
                _majority(slots, rows, start, end)
            elif operation == cells.XOR3:
                _xor3(slots, rows, start, end)
            elif operation == cells.INPUT:
                _copy_in(inputs, block * BLOCK_WORDS, slots, rows, start, end)
            elif operation == cells.OUTPUT:
                _copy_out(outputs, block * BLOCK_WORDS, slots, rows, start, end)
            elif operation == cells.COIN:
                draw_dense(generator, 1, 1, slots, rows, start, end)
            else:
                for batch in range(start, end, SOURCE_BATCH):
                    draw_noise(generator, noise, slots, rows, batch, min(batch + SOURCE_BATCH, end))
