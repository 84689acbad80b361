"""Random circuits with shared forms, cancelling weights, repeated gates and inverted outputs."""

from hypothesis import strategies as st

import limen

SMALL = st.integers(-4, 4)
ANY_SIZE = SMALL | SMALL | st.integers(-300, 300) | st.integers(-(2**70), 2**70)


@st.composite
def circuits(draw, weights=ANY_SIZE, summations=True, most_inputs=6, most_steps=14, most_terms=10):
    builder = limen.Builder()
    wires = builder.input("a", draw(st.integers(1, most_inputs)))
    values = list(wires)
    for _ in range(draw(st.integers(1, most_steps))):
        picks = draw(st.lists(st.integers(1, len(values)), min_size=1, max_size=most_terms))
        form = builder.sum(draw(weights) * values[-pick] for pick in picks) + draw(SMALL)
        threshold = form.low + (form.high - form.low) * draw(st.integers(0, 16)) // 16 + draw(st.integers(0, 1))
        match draw(st.sampled_from(["shared", "own", "copies", "form", "summation" if summations else "own"])):
            case "shared":
                new = [builder.at_least(form, threshold)]
            case "own":
                new = [builder.gate(form, threshold)]
            case "copies":
                new = [builder.gate(form, threshold) for _ in range(3)]
            case "summation":
                new = builder.summation(form, draw(st.sampled_from([1, 3, 6, 80])))[-6:]
            case _:
                values.append(form)
                continue
        wires += new
        values += new
    outputs = [wires[-1], *draw(st.lists(st.sampled_from([*wires[::-1], 0, 1]), max_size=6))]
    builder.output("out", [1 - bit if draw(st.booleans()) else bit for bit in outputs])
    return builder.build()
