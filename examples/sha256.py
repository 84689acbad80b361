"""SHA-256 of one padded block, so of any message of up to 55 bytes, as a threshold circuit (FIPS 180-4)."""

import hashlib
import random

import limen
from limen.programs import concat, rotate_right

MASK = 2**32 - 1
PRIMES = [n for n in range(2, 312) if all(n % k for k in range(2, n))]


def root_fraction(prime, degree):
    """The first 32 bits after the point of a root."""
    root = 0
    for place in reversed(range(40)):
        if (root | 1 << place) ** degree <= prime << 32 * degree:
            root |= 1 << place
    return root & MASK


def mix(x, first, second):
    return rotate_right(x, first, 32) ^ rotate_right(x, second, 32)


def sha256(block):
    """From an integer to an integer, both with their first byte highest."""
    w = [block >> 32 * (15 - i) & MASK for i in range(16)]
    for _ in range(48):
        w.append((w[-16] + (mix(w[-15], 7, 18) ^ w[-15] >> 3) + w[-7] + (mix(w[-2], 17, 19) ^ w[-2] >> 10)) & MASK)

    a, b, c, d, e, f, g, h = initial = [root_fraction(prime, 2) for prime in PRIMES[:8]]
    for prime, word in zip(PRIMES, w, strict=True):
        t1 = h + (mix(e, 6, 11) ^ rotate_right(e, 25, 32)) + (e & f ^ ~e & g) + root_fraction(prime, 3) + word
        t2 = (mix(a, 2, 13) ^ rotate_right(a, 22, 32)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (t1 + t2) & MASK, a, b, c, (d + t1) & MASK, e, f, g
    final = [x + y for x, y in zip(initial, (a, b, c, d, e, f, g, h), strict=True)]
    return {"digest": concat(reversed(final), 32)}


def padded(message):
    return int.from_bytes((message + b"\x80").ljust(56, b"\0") + (8 * len(message)).to_bytes(8))


def main():
    circuit = limen.program(sha256, bits=512)
    print(limen.info(circuit))
    messages = [b"abc", *(random.Random(length).randbytes(length) for length in range(56))]
    results = limen.Simulator(circuit).run({"block": [padded(message) for message in messages]})
    digests = [digest.to_bytes(32) for digest in results["digest"]]
    assert digests == [hashlib.sha256(message).digest() for message in messages]
    print(f"{len(digests)} digests equal hashlib's; that of 'abc' is {digests[0].hex()}")


if __name__ == "__main__":
    main()
