"""The flat view of a sum, with its shared forms written out."""

import heapq
from collections.abc import Mapping

from limen.circuit.circuit import Terms
from limen.circuit.draft import without_zeros

Forms = Mapping[int, tuple[Terms, int]]  # node -> (terms, bias)


def flatten(terms: Terms, bias: int, forms: Forms) -> tuple[Terms, int]:
    """Substitute `forms` into a sum. Taking the latest first visits each form once, however it is shared."""
    pending = [-node for node in terms if node in forms]
    if not pending:
        return terms, bias
    heapq.heapify(pending)
    flat = dict(terms)
    while pending:
        form = -heapq.heappop(pending)
        if factor := flat.pop(form):
            inner_terms, inner_bias = forms[form]
            bias += factor * inner_bias
            for node, weight in inner_terms.items():
                if node in forms and node not in flat:
                    heapq.heappush(pending, -node)
                flat[node] = flat.get(node, 0) + factor * weight
    return without_zeros(flat), bias


def substitute(terms: Terms, bias: int, forms: Forms) -> tuple[Terms, int]:
    """As `flatten`, but quicker, for forms that read no others."""
    flat: Terms = {}
    for node, factor in terms.items():
        if node in forms:
            inner_terms, inner_bias = forms[node]
            bias += factor * inner_bias
            for source, weight in inner_terms.items():
                flat[source] = flat[source] + factor * weight if source in flat else factor * weight
        else:
            flat[node] = flat[node] + factor if node in flat else factor
    return without_zeros(flat), bias
