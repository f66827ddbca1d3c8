import pytest


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ('"\\ud800"', "surrogate"),
        ('{"\\udc00": 1}', "surrogate"),
        (str(2**64), "64 bits"),
        ("[" * 300 + "]" * 300, "nested"),
        ("[" * 5000 + "]" * 5000, "nested"),
        (f'"{"a" * 2**21}"', "limit of 2 MB"),
    ],
    ids=["half a pair", "half a pair as a key", "huge number", "deep", "very deep", "large"],
)
def test_json_that_no_reply_could_quote_is_refused(admin, value, cause):
    reply = admin.client.post(
        "/api/projects/", f'{{"name": "P", "template": {value}}}', content_type="application/json"
    )
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]
