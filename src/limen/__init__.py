"""Limen: exact neural networks of threshold gates that survive faulty neurons, with a proven bound."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from limen.circuit.builder import Builder
    from limen.circuit.circuit import Circuit, Guarantee
    from limen.circuit.form import Bit, Form
    from limen.circuit.metrics import Metrics, info
    from limen.circuit.ports import Port
    from limen.constructions.planner import build
    from limen.errors import LimenError
    from limen.formats.files import load, save
    from limen.formats.table import read_table
    from limen.reliability.campaign import FaultReport, faults
    from limen.reliability.floor import output_floor
    from limen.reliability.hardening import harden
    from limen.simulation.simulator import Simulator

__all__ = [
    "Bit",
    "Builder",
    "Circuit",
    "FaultReport",
    "Form",
    "Guarantee",
    "LimenError",
    "Metrics",
    "Port",
    "Simulator",
    "build",
    "faults",
    "harden",
    "info",
    "load",
    "output_floor",
    "read_table",
    "save",
]

# Names load on first use, so that only the commands that need Numba or SciPy wait for them.
_MODULES = {
    "circuit.builder": ["Builder"],
    "circuit.circuit": ["Circuit", "Guarantee"],
    "circuit.form": ["Bit", "Form"],
    "circuit.metrics": ["Metrics", "info"],
    "circuit.ports": ["Port"],
    "constructions.planner": ["build"],
    "errors": ["LimenError"],
    "formats.files": ["load", "save"],
    "formats.table": ["read_table"],
    "reliability.campaign": ["FaultReport", "faults"],
    "reliability.floor": ["output_floor"],
    "reliability.hardening": ["harden"],
    "simulation.simulator": ["Simulator"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"limen.{module}"), name)
        raise AttributeError(f"module 'limen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
