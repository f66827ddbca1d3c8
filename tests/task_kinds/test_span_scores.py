from annotations.core.contents import Content
from formats.annotated.documents import Span
from task_kinds.spans.answers import SpanAnswers


def test_a_right_span_with_a_wrong_link_is_half_right():
    given, right = (Content(spans=frozenset([Span(0, 3, "PER", link=link)])) for link in ("ann", "anne"))
    assert SpanAnswers().score(given, right) == 0.5
