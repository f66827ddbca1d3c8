from hypothesis import strategies as st

from formats.annotated.documents import Span

SPANS = st.sets(
    st.builds(
        lambda start, length, label: Span(start, start + length, label),
        st.integers(0, 20),
        st.integers(1, 8),
        st.sampled_from("AB"),
    ),
    max_size=10,
)
