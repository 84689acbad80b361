"""Run by Reifier's interpreter: compiles its SHA3-224, prints the figures, and saves the layers for `programs.py`."""

import importlib.util
import json
import resource
import sys
import time

import numpy as np

# The package's own __init__ imports PyTorch, which its sparse compiler does not use.
sys.modules["reifier"] = importlib.util.module_from_spec(importlib.util.find_spec("reifier"))

from reifier.examples.other.sha3 import sha3  # noqa: E402
from reifier.neurons.core import const  # noqa: E402
from reifier.sparse.compile import compiled  # noqa: E402

MESSAGE_BITS = 1144

start = time.process_time()
graph = compiled(sha3, MESSAGE_BITS)
built = time.process_time()
peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
graph.run(const("0" * MESSAGE_BITS))
figures = {"build": built - start, "own_rate": 1 / (time.process_time() - built), "peak_bytes": peak_bytes}

arrays = {}
for number, layer in enumerate(graph.layers[1:]):
    terms = [(node.column, parent.column, weight) for node in layer for parent, weight in node.weights.items()]
    arrays[f"terms{number}"], arrays[f"biases{number}"] = np.array(terms), np.array([node.bias for node in layer])
np.savez(sys.argv[1], **arrays)
print(json.dumps(figures))
