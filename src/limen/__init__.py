"""Limen: exact neural networks of threshold gates that survive faulty neurons, with a proven bound."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from limen import functions
    from limen.circuit.builder import Builder
    from limen.circuit.circuit import Circuit, Guarantee
    from limen.circuit.form import Bit, Form
    from limen.circuit.metrics import Metrics, info
    from limen.circuit.ports import Port
    from limen.circuit.truth import TruthTable
    from limen.claims import paper_claims
    from limen.constructions.frontier import Tradeoff, tradeoff
    from limen.constructions.planner import Design, build, design
    from limen.conversion.summation import to_summation
    from limen.conversion.threshold import to_threshold
    from limen.errors import LimenError
    from limen.exports.layers import Layers, layered
    from limen.exports.matrices import to_matrices
    from limen.exports.nir import to_nir
    from limen.exports.onnx import to_onnx
    from limen.exports.pytorch import to_torch
    from limen.formats.files import load, save
    from limen.formats.table import read_table
    from limen.formats.truth import read_truth_table
    from limen.measuring.campaign import FaultReport, faults
    from limen.measuring.ranking import RankedGate, rank
    from limen.measuring.rates import Rates
    from limen.measuring.results import Total, merge_results
    from limen.measuring.sweeps import Curve, SweepPoint, sweep
    from limen.programs.perceptron import from_perceptron
    from limen.programs.program import program
    from limen.programs.word import Word
    from limen.proof.verification import Verdict, verify
    from limen.reliability.floor import output_floor
    from limen.reliability.hardening import harden
    from limen.simulation.simulator import Simulator
    from limen.synthesis.compiling import Compilation, compilation, compile
    from limen.views.drawing import draw
    from limen.views.sweep_plot import plot_sweep
    from limen.views.tradeoff_plot import plot_tradeoff

__all__ = [
    "Bit",
    "Builder",
    "Circuit",
    "Compilation",
    "Curve",
    "Design",
    "FaultReport",
    "Form",
    "Guarantee",
    "Layers",
    "LimenError",
    "Metrics",
    "Port",
    "RankedGate",
    "Rates",
    "Simulator",
    "SweepPoint",
    "Total",
    "Tradeoff",
    "TruthTable",
    "Verdict",
    "Word",
    "build",
    "compilation",
    "compile",
    "design",
    "draw",
    "faults",
    "from_perceptron",
    "functions",
    "harden",
    "info",
    "layered",
    "load",
    "merge_results",
    "output_floor",
    "paper_claims",
    "plot_sweep",
    "plot_tradeoff",
    "program",
    "rank",
    "read_table",
    "read_truth_table",
    "save",
    "sweep",
    "to_matrices",
    "to_nir",
    "to_onnx",
    "to_summation",
    "to_threshold",
    "to_torch",
    "tradeoff",
    "verify",
]

# Names load on first use, so that only the commands that need Numba or SciPy wait for them.
_MODULES = {
    "circuit.builder": ["Builder"],
    "circuit.circuit": ["Circuit", "Guarantee"],
    "circuit.form": ["Bit", "Form"],
    "circuit.metrics": ["Metrics", "info"],
    "circuit.ports": ["Port"],
    "circuit.truth": ["TruthTable"],
    "claims": ["paper_claims"],
    "constructions.frontier": ["Tradeoff", "tradeoff"],
    "constructions.planner": ["Design", "build", "design"],
    "conversion.summation": ["to_summation"],
    "conversion.threshold": ["to_threshold"],
    "errors": ["LimenError"],
    "formats.files": ["load", "save"],
    "formats.table": ["read_table"],
    "formats.truth": ["read_truth_table"],
    "measuring.campaign": ["FaultReport", "faults"],
    "measuring.ranking": ["RankedGate", "rank"],
    "measuring.rates": ["Rates"],
    "measuring.results": ["Total", "merge_results"],
    "measuring.sweeps": ["Curve", "SweepPoint", "sweep"],
    "reliability.floor": ["output_floor"],
    "reliability.hardening": ["harden"],
    "simulation.simulator": ["Simulator"],
    "synthesis.compiling": ["Compilation", "compilation", "compile"],
    "proof.verification": ["Verdict", "verify"],
    "views.drawing": ["draw"],
    "exports.layers": ["Layers", "layered"],
    "exports.matrices": ["to_matrices"],
    "exports.pytorch": ["to_torch"],
    "exports.onnx": ["to_onnx"],
    "exports.nir": ["to_nir"],
    "programs.program": ["program"],
    "programs.word": ["Word"],
    "programs.perceptron": ["from_perceptron"],
    "views.sweep_plot": ["plot_sweep"],
    "views.tradeoff_plot": ["plot_tradeoff"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "functions":
            return import_module("limen.functions")
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"limen.{module}"), name)
        raise AttributeError(f"module 'limen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
