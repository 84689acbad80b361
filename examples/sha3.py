"""SHA3-224 of a 143-byte message, the longest that fits one block, as a threshold circuit (FIPS 202)."""

import hashlib
import random
from functools import reduce
from operator import xor

import limen
from limen.programs import concat, rotate_left

MESSAGE_BYTES, DIGEST_BYTES, LANE = 143, 28, 64


def round_constants():
    register = 1
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << 2**j - 1
            register = register << 1 ^ (0x171 if register & 0x80 else 0)
        yield constant


def keccak_round(lanes, constant):
    columns = [reduce(xor, (lanes[x, y] for y in range(5))) for x in range(5)]
    effects = [columns[x - 1] ^ rotate_left(columns[(x + 1) % 5], 1, LANE) for x in range(5)]
    lanes = {(x, y): lane ^ effects[x] for (x, y), lane in lanes.items()}

    moved, x, y = {(0, 0): lanes[0, 0]}, 1, 0
    for step in range(1, 25):
        moved[y, (2 * x + 3 * y) % 5] = rotate_left(lanes[x, y], step * (step + 1) // 2, LANE)
        x, y = y, (2 * x + 3 * y) % 5

    lanes = {(x, y): lane ^ ~moved[(x + 1) % 5, y] & moved[(x + 2) % 5, y] for (x, y), lane in moved.items()}
    lanes[0, 0] ^= constant
    return lanes


def sha3_224(message):
    """From an integer to an integer, both with their first byte lowest."""
    block = message | 0x86 << 8 * MESSAGE_BYTES
    lanes = {(i % 5, i // 5): (block >> LANE * i) % 2**LANE for i in range(25)}
    for constant in round_constants():
        lanes = keccak_round(lanes, constant)
    return {"digest": concat([lanes[x, 0] for x in range(4)], LANE) % 2 ** (8 * DIGEST_BYTES)}


def main():
    circuit = limen.program(sha3_224, bits=8 * MESSAGE_BYTES)
    print(limen.info(circuit))
    messages = [random.Random(seed).randbytes(MESSAGE_BYTES) for seed in range(100)]
    results = limen.Simulator(circuit).run({"message": [int.from_bytes(message, "little") for message in messages]})
    digests = [digest.to_bytes(DIGEST_BYTES, "little") for digest in results["digest"]]
    assert digests == [hashlib.sha3_224(message).digest() for message in messages]
    print(f"{len(digests)} digests equal hashlib's; the first is {digests[0].hex()}")


if __name__ == "__main__":
    main()
