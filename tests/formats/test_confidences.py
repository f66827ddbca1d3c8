import pytest

from formats.ocr import abbyy, alto, djvu, hocr, pagexml
from formats.page import UNKNOWN_CONFIDENCE, PageText, build_page

FILES = {
    hocr: """<html><body><div class="ocr_page" title="bbox 0 0 99 99"><span class="ocr_line">
        <span class="ocrx_word" title="bbox 0 0 9 9; x_wconf 96">The</span>
        <span class="ocrx_word" title="bbox 10 0 19 9; x_wconf 40">rnoon</span>
        <span class="ocrx_word" title="bbox 20 0 29 9">rose</span></span></div></body></html>""",
    alto: """<alto><Page WIDTH="99" HEIGHT="99"><TextLine><String CONTENT="The" HPOS="0" WC="0.96"/>
        <String CONTENT="rnoon" HPOS="10" WC=".4"/><String CONTENT="rose" HPOS="20" WC="high"/>
        </TextLine></Page></alto>""",
    djvu: """<DjVuXML><OBJECT width="99" height="99"><LINE><WORD coords="0,9,9,0" x-confidence="96">The</WORD>
        <WORD coords="10,9,19,0" x-confidence="40">rnoon</WORD><WORD x-confidence="nan">rose</WORD>
        </LINE></OBJECT></DjVuXML>""",
    pagexml: """<PcGts><Page imageWidth="99" imageHeight="99"><TextRegion><TextLine>
        <Word><TextEquiv conf="0.96"><Unicode>The</Unicode></TextEquiv></Word>
        <Word><TextEquiv conf="0.4"><Unicode>rnoon</Unicode></TextEquiv></Word>
        <Word><TextEquiv conf="0.1"><Unicode>rofe</Unicode></TextEquiv></Word>
        <TextEquiv><Unicode>The rnoon rose</Unicode></TextEquiv></TextLine></TextRegion></Page></PcGts>""",
    abbyy: """<document><page width="99" height="99"><line>
        <charParams l="1" charConfidence="96">A</charParams><charParams l="2"> </charParams>
        <charParams l="3" charConfidence="30">o</charParams><charParams l="4" charConfidence="50">f</charParams>
        <charParams l="5"> </charParams><charParams l="6" charConfidence="255">I</charParams>
        </line></page></document>""",
}


@pytest.mark.parametrize("reader", FILES, ids=lambda reader: reader.__name__)
def test_word_confidences_are_read_and_stored(reader, tmp_path):
    path = tmp_path / "page"
    path.write_text(FILES[reader])
    [page] = reader.read(path)
    stored = PageText.unpack(page.text, page.width, page.height, page.pack_layout())
    assert stored.confidences.tolist() == [96, 40, UNKNOWN_CONFIDENCE]
    assert stored.line_starts.tolist() == [0, 3]


def test_a_page_without_confidences_is_stored_without_them():
    page = build_page([[("The", (0, 0, 9, 9))], []], 99, 99)
    stored = PageText.unpack(page.text, page.width, page.height, page.pack_layout())
    assert stored.confidences is None
    assert stored.line_starts.tolist() == [0, 1, 1]
