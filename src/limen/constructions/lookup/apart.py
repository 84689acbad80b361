"""A table whose outputs each get the circuit that suits them best."""

from collections.abc import Sequence
from functools import partial

from limen.circuit.builder import Builder
from limen.circuit.circuit import Circuit, Kind
from limen.circuit.form import Bit, Form
from limen.circuit.metrics import info
from limen.constructions.plan import Budget, Offer, Plan, best_offer, on_wires


def apart_plan(choices: Sequence[Sequence[Plan]], inputs: int, budget: Budget) -> Plan:
    """`choices` has some plans for each output. If none of them turns out to fit, neither does the whole."""

    def make(builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
        outputs = []
        for plans in choices:
            best = best_offer(Offer(plan.gates, partial(_settled, plan, inputs, budget)) for plan in plans)
            outputs += best.make(builder, bits) if best else _copy(on_wires(plans[0].make, [inputs]), builder, bits)
        return outputs

    gates = sum(min(plan.gates for plan in plans) for plans in choices)
    return Plan("apart", make, gates, max(min(plan.depth for plan in plans) for plans in choices))


def _settled(plan: Plan, inputs: int, budget: Budget) -> Plan | None:
    circuit = on_wires(plan.make, [inputs])
    figures = info(circuit)
    exact = Plan(
        plan.name, partial(_copy, circuit), figures.gates, figures.depth, figures.max_weight, figures.max_fan_in
    )
    return exact if exact.fits(budget) else None


def _copy(circuit: Circuit, builder: Builder, bits: Sequence[Bit]) -> list[Bit]:
    """Gates that are shared with no others, since a chance saving could be lost when a limit is loosened."""
    nodes: list[Form] = [builder.form(bit) for bit in bits]
    for node in range(len(bits), len(circuit.kinds)):
        total = builder.sum(weight * nodes[source] for source, weight in circuit.terms(node).items())
        total += circuit.biases[node]
        nodes.append(total if circuit.kinds[node] == Kind.FORM else builder.gate(total, 0))
    return [nodes[node] for node in circuit.output_nodes.tolist()]
