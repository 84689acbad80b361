"""What a built circuit was built to compute, so that it can be built again in another shape."""

import hashlib
import json
from dataclasses import replace
from typing import Any

from limen.circuit.circuit import Circuit, Origin
from limen.circuit.digest import circuit_hash


def with_origin(circuit: Circuit, function: str, operands: dict[str, Any]) -> Circuit:
    return replace(circuit, origin=Origin(function, operands, _fingerprint(circuit, function, operands)))


def trusted_origin(circuit: Circuit) -> Origin | None:
    """None if the gates were changed afterwards, since the circuit may then compute something else."""
    origin = circuit.origin
    return origin if origin and origin.fingerprint == _fingerprint(circuit, origin.function, origin.operands) else None


def _fingerprint(circuit: Circuit, function: str, operands: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([circuit_hash(circuit), function, operands]).encode()).hexdigest()
