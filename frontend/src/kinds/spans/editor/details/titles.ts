/**
 * Each title's spellings, with a full stop after those that may have one. A test keeps them equal to the server's, in
 * `ner_model/grouping/titles.py`. They are here too because a page links its own words without waiting for the server.
 */
const SPELLINGS = `
  admiral/adm. commodore general/gen. colonel/col. major/maj. captain/capt./capn lieutenant/lieut./lt. ensign
  sergeant/sgt./serjeant corporal marshal doctor/dr. professor/prof. judge justice governor/gov. senator president
  mayor alderman inspector constable detective sheriff commander squire farmer reverend/rev./revd. parson pastor
  vicar rector deacon archdeacon canon dean bishop archbishop cardinal abbot/abbe monsignor/monseigneur rabbi
  chevalier king/roi/konig emperor tsar/czar sultan prince archduke duke/duc marquis/marquess earl count/comte/graf
  viscount/vicomte baron pope queen/reine empress princess/princesse archduchess duchess/duchesse
  marchioness/marquise countess/comtesse/contessa viscountess baroness
  mr./mister/monsieur/mons./herr/signor/signore/senor/mynheer/citizen master/massa/marse sir lord/milord
  mrs./mistress/missus/missis/madame/madam/mme./frau/signora/senora/goody/goodwife
  miss/mifs/mademoiselle/mlle./fraulein/signorina/senorita lady/milady uncle father/pere/padre papa brother
  friar/fra grandfather/grandpa/grandpapa don aunt/auntie/aunty mother mamma/mama sister
  grandmother/grandma/grandmamma/granny widow nurse dame dona ms. cousin misses messrs./messieurs mesdames
  hon./honourable/honorable`;

const TITLES = new Map(
  SPELLINGS.trim()
    .split(/\s+/)
    .map((row) => row.split("/"))
    .flatMap((row) => row.map((spelling) => [spelling, row[0]!] as const)),
);

/** In lower case, the others are also verbs and nouns. */
const TITLES_IN_LOWER_CASE = new Set(["mr", "mrs", "aunt", "uncle", "cousin"]);
const LAST_WORD = /(?<![\p{L}'’-])(\p{L}+)(?:( ?[.,])\s*|\s+)$/u;
const REACH = 30;

export interface Title {
  written: string;
  /** Equal for all its spellings, such as Capt. and Captain. */
  key: string;
}

/** The title that some text ends with. Many guidelines leave titles outside the span, as in Mrs. [Bennet]. */
export function titleAtEnd(before: string): Title | undefined {
  const [written = "", word = "", stop] = LAST_WORD.exec(before.slice(-REACH)) ?? [];
  const spelling = word
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();
  const key = TITLES.get(`${spelling}.`) ?? (stop ? undefined : TITLES.get(spelling));
  const isTitle = /^\p{Lu}/u.test(word) || TITLES_IN_LOWER_CASE.has(spelling);
  return key && isTitle ? { written: written.trim(), key } : undefined;
}
