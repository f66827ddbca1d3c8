"""Common given names of English fiction and verse: whose they usually are, and their familiar forms."""

from collections import defaultdict

from ner_model.grouping.titles import FEMALE, MALE

# Each entry is a name, followed by its familiar forms and other spellings.
_MEN = """
aaron abel abner abraham/abe/bram adam adolphus/dolph adrian alan/allan/allen albert/bert/bertie/al
alexander/alec/alex/alick/sandy/sasha alexei/alexey/alyosha alfred/alf/alfie/fred algernon/algy/algie ambrose amos andre
andrew/andy/drew angus anthony/antony/tony antonio archibald/archie/archy arnold arthur/art/artie augustine
augustus/gus/gussie barnabas/barnaby/barney bartholomew/bart basil benedict benjamin/ben/benny/benjy
bernard/barney/bernie bertram/bertie caleb carl/karl carlos cecil charles/charlie/charley/chas/chuck
christopher/chris/kit clarence claude clement/clem clifford/cliff colin conrad cornelius cuthbert cyril cyrus/cy
daniel/dan/danny/danl david/dave/davy/davie dennis/denis/denny dmitri/dmitry/mitya donald/donny douglas/doug duncan
ebenezer/eben edgar/ed/eddie edmund/edmond/ed/ned/eddie edward/ed/ned/ted/teddy/eddie/eddy/neddy/edw edwin/ed/ned eli
elias elijah/lige elmer emil/emile enoch ephraim/eph eric ernest/ernie ethan eugene/gene eustace ezekiel/zeke ezra felix
ferdinand/ferdy francis/frank/frankie francois franklin/frank franz frederick/frederic/fred/freddy/freddie
friedrich/fritz gabriel/gabe geoffrey/jeffrey/geoff/jeff george/georgie/georgy/geordie/geo gerald/gerry/jerry gerard
gideon gilbert/gil giles giovanni godfrey gregory/greg gustave guy hans harold/harry/hal hector henri
henry/harry/hal/hank herbert/bert/bertie/herb herman hezekiah hiram horace horatio hubert huckleberry/huck hugh/hughie
hugo humphrey/humphry ian ichabod isaac/ike ivan/vanya jacob/jake jacques james/jim/jimmy/jimmie/jem/jemmy/jamie/jas
jasper jedediah/jed jeremiah/jeremy/jerry jerome jesse joel johann john/jack/johnny/johnnie/jock/jacky/jno jonas
jonathan/jon jose joseph/joe/joey/jos joshua/josh josiah juan jude jules julian julius kenneth/ken lancelot/launcelot
laurence/lawrence/larry/laurie lemuel/lem leo leonard/len/lenny/lennie leopold/poldy levi lionel louis/lewis/lou/lew
lucian lucius luke luther malachi malcolm marcus mark martin matthew/matt/mat maurice maximilian/max
michael/mike/mick/micky/mickey miles mortimer moses/mose nathan/nat/nate nathaniel/nat/nate/natty neil
nicholas/nick/nicky nigel noah norman obadiah oliver/noll/ollie oscar oswald owen patrick/pat/paddy paul pedro
percival/percy peregrine/perry peter/pete philip/phillip/phil/pip phineas pierre ralph randolph raphael raymond/ray
reginald/reggie/reggy/rex reuben/rube richard/dick/dicky/dickie/rick/richie robert/bob/bobby/rob/robbie/robin/robt
roderick/roddy rodney roger roland/rowland ronald/ronnie roy rudolph/rudolf/rudy rufus rupert samuel/sam/sammy/saml saul
sebastian seth silas simeon simon solomon/sol stanley/stan stephen/steven/steve/stevie sylvester terence/terry thaddeus
theodore/theo/ted/teddy thomas/tom/tommy/tommie/thos timothy/tim/timmy tobias/toby tristram ulysses uriah victor vincent
walter/walt/wat/wally wilbur wilfred/wilfrid wilhelm william/will/bill/billy/willie/willy/billie/wm
zachariah/zachary/zach/zack
"""
_WOMEN = """
abigail/abby/abbie ada adela adelaide/addie adele adeline/addie agatha/aggie agnes/aggie alexandra/sasha alice/allie
alicia almira amanda/mandy amelia/emmy/milly/millie amy angela angelina anna/annie anne/ann/annie/nan/nancy/nanny
annabel antoinette/nettie antonia/tony arabella/bella/bell augusta/gussie aurora barbara/bab/babs
beatrice/beatrix/bea/trix/trixie belinda bertha blanche bridget/biddy/bridie camilla carol caroline/carrie/caro/carry
cassandra/cassy/cassie catherine/katherine/katharine/catharine/kate/kitty/katie/katy/cathy/kit
cecilia/cecily/cicely/cissy/cissie celia charity charlotte/lottie/lotty chloe christina/christine/chris/chrissie/tina
clara clare clarissa/clary claudia clementina constance/connie cora cordelia cornelia cynthia daisy daphne
deborah/deb/debby/debbie delia della diana/di dinah dolores/lola dorcas doris dorothea/dora/dolly/dodo
dorothy/dolly/dot/dottie edith/edie edna eileen elaine eleanor/elinor/nell/nelly/nellie/nora elise
elizabeth/elisabeth/eliza/lizzy/lizzie/liz/liza/beth/bess/bessie/bessy/betsy/betsey/betty/libby ella
ellen/nell/nelly/nellie eloise elsie emily/emmy/emmie emma/emmy emmeline enid estella esther/essie/hetty ethel eugenia
eunice euphemia/effie eva eve/evie evelina faith felicia flora florence/flo/florrie/flossie/floy
frances/fanny/fannie/fan georgiana/georgina/georgy/georgie geraldine gertrude/gertie/gerty/trudy gladys gloria
grace/gracie gwendolen/gwendolyn/gwen hannah harriet/hattie/hatty helen/nell/nelly/nellie helena/lena
henrietta/hetty/etta hepzibah hermione hester/hetty hilda honoria ida imogen irene iris isabel/isobel/bel/belle
isabella/bella/bell/belle jane/janey/janie/jenny/jennie janet/jenny jeanne jemima jessica/jessie/jess joan joanna
josephine/jo/josie judith/judy julia julie juliet justine kathleen/kate/kitty laura lavinia/lavvy leah leonora
letitia/letty/lettie lilian/lillian/lily/lil lois louisa/lou/loo louise/lou/lulu lucia lucinda lucretia lucy/lucie
lydia/liddy/lyddy mabel madeline/madeleine/maddy magdalen marcia
margaret/meg/maggie/peggy/peg/madge/margery/marjorie/maisie marguerite maria marian/marion marianne marie
martha/patty/patsy/matty/mattie mary/molly/polly/mollie/moll/mamie matilda/tilly/tilda/matty/mattie maud/maude may
melissa mercy mildred/milly/millie millicent/milly/millie minnie miranda miriam muriel naomi natalia/natalie/natasha
nina olga olive olivia/livy ophelia pamela/pam patience patricia/patty pauline pearl penelope/pen/penny philippa/pippa
phoebe phyllis/phillis portia priscilla/prissy prudence/prue rachel rebecca/becky/becca rhoda rosa rosalie rosalind
rosamond/rosamund/rosy rose/rosie/rosy rowena ruby ruth/ruthie sarah/sara/sally/sallie/sal/sadie selina
sophia/sophy/sophie/sonya stella susan/sue/susie/susy/sukey susannah/susanna/sue/susie/sukey sybil/sibyl sylvia
tabitha/tabby theodora/dora theresa/teresa/tess/tessie ursula valeria vera veronica victoria/vicky viola violet
virginia/ginny wilhelmina/mina/minnie winifred/winnie
"""


def _tables() -> tuple[dict[str, str], dict[str, set[str]]]:
    genders: dict[str, str] = {}
    formal: dict[str, set[str]] = defaultdict(set)
    for gender, entries in ((MALE, _MEN), (FEMALE, _WOMEN)):
        for entry in entries.split():
            names = entry.split("/")
            for name in names:
                genders[name] = gender if genders.get(name, gender) == gender else ""
                formal[name].add(names[0])
    return genders, dict(formal)


GENDERS, _FORMAL = _tables()  # a name that both men and women have has an empty gender


def formal_names(given: str) -> set[str]:
    """The names that this one may stand for. Two given names may be one person's if they share any."""
    return _FORMAL.get(given) or {given}


def is_nickname(given: str) -> bool:
    return given not in formal_names(given)


def sound_alike(one: str, other: str) -> bool:
    """Of two nicknames for one name: "Lizzy" and "Eliza" are one woman far more often than "Lizzy" and "Bessie"."""
    return one[0] == other[0] or any(one[at : at + 3] in other for at in range(len(one) - 2))


def diminutive_stem(given: str) -> str:
    """For a name outside the list, such as "Rolly" or "Jervie", how the name that it shortens begins."""
    stem = given.removesuffix("ie") if given.endswith("ie") else given.removesuffix("y")
    if given in GENDERS or stem == given or len(stem) < 4:
        return ""
    return stem[:-1] if stem[-1] == stem[-2] else stem
