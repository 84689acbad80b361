"""The depth-size paper's claims, beside what Limen measures."""

from limen.claims import counting, covers, sizes
from limen.claims.section import Section

__all__ = ["Section", "paper_claims"]


def paper_claims() -> list[Section]:
    """In the paper's order. Samples are seeded, so the figures are the same on every run."""
    return [
        sizes.theorem_1(),
        sizes.parity_examples(),
        *sizes.remark_1(),
        *counting.theorem_2(),
        sizes.corollary_1(),
        *sizes.lemma_2(),
        counting.theorem_3(),
        sizes.lemma_3(),
        sizes.corollary_2(),
        sizes.lemma_4(),
        *sizes.theorem_4(),
        covers.theorem_5(),
        sizes.theorem_6(),
        sizes.theorem_7(),
        covers.theorem_8(),
    ]
