"""METS, TEI, EPUB and Project Gutenberg files, shaped as their producers shape them."""

from tests.support.files import zipped

MODS = """<mods:mods xmlns:mods="http://www.loc.gov/mods/v3">
<mods:titleInfo type="alternative"><mods:title>Lieder</mods:title></mods:titleInfo>
<mods:titleInfo><mods:nonSort>Das</mods:nonSort><mods:title>Buch der Lieder</mods:title></mods:titleInfo>
<mods:name type="personal"><mods:namePart type="given">Heinrich</mods:namePart>
  <mods:namePart type="family">Heine</mods:namePart><mods:namePart type="date">1797-1856</mods:namePart>
  <mods:role><mods:roleTerm type="code">aut</mods:roleTerm></mods:role></mods:name>
<mods:name><mods:namePart>Campe</mods:namePart><mods:role><mods:roleTerm>prt</mods:roleTerm></mods:role></mods:name>
<mods:originInfo eventType="digitization"><mods:dateIssued>2014</mods:dateIssued></mods:originInfo>
<mods:originInfo eventType="publication"><mods:dateIssued keyDate="yes">1827</mods:dateIssued></mods:originInfo>
<mods:language><mods:languageTerm authority="iso639-2b" type="code">ger</mods:languageTerm></mods:language>
<mods:accessCondition type="use and reproduction"
  xlink:href="https://creativecommons.org/publicdomain/mark/1.0/">Public Domain Mark</mods:accessCondition>
</mods:mods>"""
MARC = """<record xmlns="http://www.loc.gov/MARC21/slim">
<controlfield tag="008">880715s1854    mau           000 0 eng  </controlfield>
<datafield tag="100" ind1="1" ind2=" "><subfield code="a">Thoreau, Henry David,</subfield>
  <subfield code="d">1817-1862.</subfield></datafield>
<datafield tag="245" ind1="1" ind2="0"><subfield code="a">Walden;</subfield>
  <subfield code="b">or, Life in the woods /</subfield><subfield code="c">By Henry D. Thoreau.</subfield></datafield>
<datafield tag="650" ind1=" " ind2="0"><subfield code="a">Solitude.</subfield></datafield>
</record>"""


def mets(pages, record=MODS, whole=""):
    """Each page is its label and its files. The divisions stand backwards, so that only ORDER gives their order."""
    files = [name for _, *names in pages for name in names]
    ids = {name: f"F{number}" for number, name in enumerate(dict.fromkeys([*files, *filter(None, [whole])]))}
    listing = "".join(
        f'<mets:fileGrp USE="{name.split("/")[0]}"><mets:file ID="{file_id}">'
        f'<mets:FLocat LOCTYPE="URL" xlink:href="{name}"/></mets:file></mets:fileGrp>\n'
        for name, file_id in ids.items()
    )
    divisions = [
        f'<mets:div TYPE="page" ORDER="{order}" ORDERLABEL="{label}">'
        + "".join(f'<mets:fptr FILEID="{ids[name]}"/>' for name in names)
        + "</mets:div>\n"
        for order, (label, *names) in enumerate(pages, start=1)
    ]
    pointer = f'<mets:fptr FILEID="{ids[whole]}"/>' if whole else ""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<mets:mets xmlns:mets="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink" OBJID="ark:/1/ab">
<mets:dmdSec ID="PART"><mets:mdWrap MDTYPE="MODS"><mets:xmlData><mods xmlns="http://www.loc.gov/mods/v3">
<titleInfo><title>Vorrede</title></titleInfo></mods></mets:xmlData></mets:mdWrap></mets:dmdSec>
<mets:dmdSec ID="BOOK"><mets:mdWrap><mets:xmlData>{record}</mets:xmlData></mets:mdWrap></mets:dmdSec>
<mets:amdSec><mets:rightsMD ID="R"><mets:mdWrap MDTYPE="OTHER"><mets:xmlData>
<dv:rights xmlns:dv="http://dfg-viewer.de/"><dv:owner>Stadtbibliothek</dv:owner></dv:rights>
</mets:xmlData></mets:mdWrap></mets:rightsMD></mets:amdSec>
<mets:fileSec>{listing}</mets:fileSec>
<mets:structMap TYPE="LOGICAL"><mets:div TYPE="monograph" DMDID="BOOK"><mets:div TYPE="preface" DMDID="PART"/>
</mets:div></mets:structMap>
<mets:structMap TYPE="PHYSICAL"><mets:div TYPE="physSequence">{pointer}{"".join(reversed(divisions))}</mets:div>
</mets:structMap></mets:mets>"""


def tei(body, title="Odes", after=""):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en"><teiHeader><fileDesc>
<titleStmt><title type="sub">an edition</title><title type="main">{title}</title>
<author><persName><forename>John</forename><surname>Keats</surname></persName></author></titleStmt>
<publicationStmt><publisher>A press</publisher><date when="2020"/>
<availability><licence target="https://creativecommons.org/licenses/by/4.0/">CC BY</licence></availability>
</publicationStmt><sourceDesc><bibl>London, <date>1820</date></bibl></sourceDesc></fileDesc></teiHeader>
<text><body>{body}</body></text>{after}</TEI>"""


MARKED_TEI = tei(
    """<pb n="43"/><fw type="header">ODES</fw>
    <div><head>To <persName ref="#psyche" type="myth">Psyche</persName></head>
      <lg type="poem">
        <lg><l>O Goddess of <placeName ref="http://www.wikidata.org/entity/Q80344">Olympus</placeName>,</l>
            <l>hear <choice> <corr>these</corr> <sic>thefe</sic> </choice> num
              <lb break="no"/>bers<note place="foot">By <persName>Apuleius</persName>.</note></l></lg>
        <lg><l>Fairer than <persName key="phoebe">bright
          <pb n="[44]"/> Phoebe</persName></l></lg>
      </lg>
      <p>Written in <date>April</date>,<lb/>at <name type="place">Hamp-<lb break="no"/>
      stead</name>.</p></div>""",
    after="""<standOff><listPerson><person xml:id="psyche"><persName>Psyche</persName>
    <idno type="URI">http://www.wikidata.org/entity/Q843382</idno></person></listPerson></standOff>""",
)

DUBLIN_CORE = """<dc:identifier id="id">urn:uuid:1</dc:identifier><dc:title>Emma</dc:title>
<dc:creator id="c1">Jane Austen</dc:creator><meta refines="#c1" property="role">aut</meta>
<dc:creator opf:role="ill">Hugh Thomson</dc:creator><dc:language>en-GB</dc:language><dc:date>1815</dc:date>
<dc:rights>Public domain</dc:rights>"""


def xhtml(body):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd">
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head><title>Unread</title><style>p {{margin: 0}}</style></head><body>{body}</body></html>"""


def epub_files(chapters, pages=None, version=3, metadata=DUBLIN_CORE):
    """`pages` has a label for each link. The manifest stands backwards, so that only the spine gives the order."""
    pages = pages or {}
    items = [
        f'<item id="c{number}" href="text/{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for number, name in enumerate(chapters)
    ]
    if version == 3:
        items.append('<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>')
        links = "".join(f'<li><a href="text/{link}">{label}</a></li>' for link, label in pages.items())
        navigation = {"OPS/nav.xhtml": xhtml(f'<nav epub:type="page-list"><ol>{links}</ol></nav>')}
    else:
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
        targets = "".join(
            f'<pageTarget><navLabel><text>{label}</text></navLabel><content src="text/{link}"/></pageTarget>'
            for link, label in pages.items()
        )
        navigation = {
            "OPS/toc.ncx": f'<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><pageList>{targets}</pageList></ncx>'
        }
    spine = "".join(f'<itemref idref="c{number}"/>' for number in range(len(chapters)))
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="OPS/content.opf"/></rootfiles></container>',
        "OPS/content.opf": f'<package xmlns="http://www.idpf.org/2007/opf" version="{version}.0">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:opf="http://www.idpf.org/2007/opf">'
        f"{metadata}</metadata><manifest>{''.join(reversed(items))}</manifest><spine>{spine}</spine></package>",
        **navigation,
        **{f"OPS/text/{name}": xhtml(body) for name, body in chapters.items()},
    }


def epub(chapters, **options):
    return zipped(epub_files(chapters, **options))


LICENCE = "Section 1. General Terms of Use of the Project Gutenberg License.\n\n" * 60


def gutenberg(book):
    return (
        "The Project Gutenberg eBook of Emma\n\nThis ebook is for the use of anyone anywhere.\n\n"
        "Title: Emma\n       A Novel\n\nAuthor: Jane Austen\n\nRelease date: August 1, 1994 [eBook #158]\n\n"
        "Language: English\n\n*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***\n\n\n"
        f"{book}\n\n\n*** END OF THE PROJECT GUTENBERG EBOOK EMMA ***\n\n{LICENCE}"
    )
