import pytest

from formats.errors import FormatError
from formats.lexicons import read_lexicon
from formats.tagged_poems import read_tagged_poems
from formats.trec import Query, read_queries, read_runs


@pytest.mark.parametrize(
    "text",
    [
        "woe\tsadness\t1\nwoe\tjoy\t0\nwoe\tnegative\t1\nsun\tjoy\t1\n",
        "My lexicon\n\nWord; Emotion; Association\nwoe;Sadness;1,0\n;;\nsun;JOY;1\n",
        "Title\nword,sadness,joy,positive\nwoe,1,0,0\nsun,0,1,1\n",
        ",stem,terms,sadness,joy,none,total\n0,wo,woe,4,0,0,4\n1,sun,sun,0,2,0,2\n",
        "sadness\twoe\twoe\twoe\njoy\tsun\tsun\tsun\n",
    ],
)
def test_every_layout_of_a_lexicon_reads_alike(text):
    assert set(read_lexicon(text)) == {("woe", "sadness", 1), ("sun", "joy", 1)}


@pytest.mark.parametrize("text", ["", "just words\n", "woe\tsadness\t1\n", "a,1,0\nb,0,1\n", "a\tb\t1\nc\nd\te\t1"])
def test_what_is_no_lexicon_is_refused(text):
    with pytest.raises(FormatError):
        read_lexicon(text)


@pytest.mark.parametrize(
    "text",
    [
        "identifier,title,creator,year\nodes,Odes,Keats,1820\nlyrics,Lyrics,Gray,1768\n",
        "identifier,title,year\nodes,Odes,1820\nlyrics,Lyrics,1768\n",
        "odes00keat,Odes,John Keats,1820\nlyrics00gray,A Book of Lyrics,Thomas Gray,1768\n",
        "name,shelf mark,copies\nodes,PR 4834,2\nlyrics,PR 3500,1\n",
    ],
)
def test_a_table_of_books_is_no_lexicon(text):
    with pytest.raises(FormatError, match=r"not of words|not a lexicon"):
        read_lexicon(text)


def test_tags_may_be_lists_or_names_and_a_poems_rows_are_joined():
    poems = read_tagged_poems(
        """title,poem_text,tags\nA,"one\ntwo","['Love', 'Sea, Sky']"\nA,One two,loss; love\nB,x,[]\n"""
    )
    assert (poems.texts, poems.categories) == (["A\none\ntwo", "B\nx"], {"loss": [0], "love": [0], "sea, sky": [0]})
    with pytest.raises(FormatError, match="line 2: the list of tags is damaged"):
        read_tagged_poems("text,tags\nx,[open(1)]\n")


@pytest.mark.parametrize(
    "text",
    [
        "7\tsea, sky\tIs it wet?\n",
        'Our queries\nID,Query,Description\n7,"sea, sky",Is it wet?\n',
        "<top>\n<num> Number: 7\n<title> sea, sky\n\n<desc> Description:\nIs it\n<narr> wet?\n</top>",
        '<topics><topic number="7"><query>sea, sky</query><description>Is it wet?</description></topic></topics>',
        '{"_id": "7", "text": "sea, sky", "description": "Is it wet?"}',
    ],
)
def test_every_layout_of_queries_reads_alike(text):
    assert [query for _, query in read_queries(text)] == [Query("sea, sky", "7", "Is it wet?")]


@pytest.mark.parametrize(
    "text", ["grief,Is it sad?\nsea,Is it wet?", "301 harvest moon\n302 ships", ".I 001\n.W\nwhat laws"]
)
def test_a_file_that_may_not_be_a_query_on_each_line_is_refused(text):
    with pytest.raises(FormatError, match=r"header row|markup"):
        read_queries(text)


def test_a_typed_query_is_never_taken_for_an_id():
    assert read_queries("\n1914 | The war | event") == [(2, Query("1914", "", "The war", "event"))]


def test_a_run_is_ordered_as_trec_eval_orders_it():
    assert read_runs("1 Q0 a 1 1 x\n\n1\tQ0\tb\t2\t1.0\tx\n1 Q0 c 3 2e0 x\n") == {"x": {"1": ["c", "b", "a"]}}
    for text in ("1 Q0 a 1 nan x", "1 Q0 a 1 1 x\n1 Q0 a 2 1 x", "\n"):
        with pytest.raises(FormatError):
            read_runs(text)


def test_the_longest_query_files_are_read_in_one_pass():
    assert [line for line, _ in read_queries(",a" * 60_000 + "|\nb")] == [1, 2]
    assert read_queries("<top><title>a\n" * 70_000)[-1] == (70_000, Query("a"))
