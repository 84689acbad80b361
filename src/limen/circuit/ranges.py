"""How small and how large a circuit's sums can be, whatever its wires carry."""

from limen.circuit.circuit import Circuit, Kind, Terms


class Ranges:
    def __init__(self, circuit: Circuit | None = None) -> None:
        self._of_forms: dict[int, tuple[int, int]] = {}
        for nodes, kind, terms, bias in circuit.runs() if circuit else ():
            if kind == Kind.FORM:
                self.add_forms(nodes, terms, bias)

    def add_forms(self, nodes: range, terms: Terms, bias: int) -> tuple[int, int]:
        self._of_forms |= dict.fromkeys(nodes, ends := self.ends(terms, bias))
        return ends

    def ends(self, terms: Terms, bias: int) -> tuple[int, int]:
        low = high = bias
        for node, weight in terms.items():
            least, most = self._of_forms.get(node, (0, 1))
            low, high = low + weight * (least if weight > 0 else most), high + weight * (most if weight > 0 else least)
        return low, high

    def sign_position(self, terms: Terms, bias: int) -> int:
        """From this bit up, every bit of the sum in two's complement is its sign."""
        low, high = self.ends(terms, bias)
        return max(high, ~low).bit_length()
