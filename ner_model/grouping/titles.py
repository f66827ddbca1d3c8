"""The titles that stand before people's names, and what each says of the person."""

from typing import NamedTuple

from ner_model.grouping.words import word_set

MALE = "male"
FEMALE = "female"


class Title(NamedTuple):
    word: str  # one for all its abbreviations and translations
    gender: str
    is_exclusive: bool  # "Captain Tilney" is not "Mr. Tilney", but "Squire Allworthy" may be "Mr. Allworthy"


def _titles(rows: str, gender: str, is_exclusive: bool) -> dict[str, Title]:
    spellings = [row.split("/") for row in rows.split()]
    return {spelling: Title(row[0], gender, is_exclusive) for row in spellings for spelling in row}


_MEN = "mr/mister/monsieur/mons/herr/signor/signore/senor/mynheer/citizen master/massa/marse sir lord/milord"
_WOMEN = """mrs/mistress/missus/missis/madame/madam/mme/frau/signora/senora/goody/goodwife
    miss/mifs/mademoiselle/mlle/fraulein/signorina/senorita lady/milady"""
_NOBLEMEN = """king/roi/konig emperor tsar/czar sultan prince archduke duke/duc marquis/marquess earl count/comte/graf
    viscount/vicomte baron pope"""
_NOBLEWOMEN = """queen/reine empress princess/princesse archduchess duchess/duchesse marchioness/marquise
    countess/comtesse/contessa viscountess baroness"""
_OFFICERS = """admiral/adm commodore general/gen colonel/col major/maj captain/capt/capn lieutenant/lieut/lt ensign
    sergeant/sgt/serjeant corporal marshal"""
_CALLINGS = """doctor/dr professor/prof judge justice governor/gov senator president mayor alderman inspector constable
    detective sheriff commander squire farmer reverend/rev/revd parson pastor vicar rector deacon archdeacon canon dean
    bishop archbishop cardinal abbot/abbe monsignor/monseigneur rabbi chevalier"""
_KINSMEN = "uncle father/pere/padre papa brother friar/fra grandfather/grandpa/grandpapa don"
_KINSWOMEN = "aunt/auntie/aunty mother mamma/mama sister grandmother/grandma/grandmamma/granny widow nurse dame dona ms"

# Officers and people with a calling are taken for men, unless a given name says otherwise.
PRESUMED_MALE = _titles(_OFFICERS, "", True) | _titles(_CALLINGS, "", False)
# Those that can stand for a name, as in "the Colonel".
OFFICES = PRESUMED_MALE | _titles(_NOBLEMEN, MALE, True) | _titles(_NOBLEWOMEN, FEMALE, True)
# Alone, these are forms of address and name nobody.
COURTESIES = _titles(_MEN, MALE, True) | _titles(_WOMEN, FEMALE, True)
KIN = _titles(_KINSMEN, MALE, False) | _titles(_KINSWOMEN, FEMALE, False) | _titles("cousin", "", False)
PLURALS = _titles("misses messrs/messieurs mesdames", "", True)
TITLES = OFFICES | COURTESIES | KIN | PLURALS | _titles("hon/honourable/honorable", "", False)

ABBREVIATIONS = word_set(
    "mr mrs ms messrs mons mme mlle m dr prof gov rev revd hon adm gen col maj capt lieut lt sgt st"
)
# "Sir Walter" and "Miss Jemima" have given names, whereas "Mr. James" and "Colonel Fitzwilliam" have surnames.
BEFORE_GIVEN_NAMES = frozenset(
    {
        "miss",
        "master",
        "lord",
        "lady",
        "king",
        "queen",
        "emperor",
        "empress",
        "prince",
        "princess",
        "count",
        "countess",
        "pope",
    }
    | {title.word for title in KIN.values()}
)
# "The Duke of Wellington" is also "Wellington", but "the King of France" is not "France".
PEERS = frozenset({"duke", "duchess", "marquis", "marchioness", "earl", "countess"})
