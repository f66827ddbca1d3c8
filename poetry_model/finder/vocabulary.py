"""A few kinds of word. The finder knows no others, so it cannot learn a book's topic.

The first three lists are features of the network, so saved finders depend on them.
"""
# ruff: noqa: SIM905 - a word to a line would be harder to read

# Capitalised only where a sentence, or a line of verse, begins. English, then French, German, Italian, Spanish, Latin.
GRAMMATICAL = """
a an the and but or nor for yet so of to in on at by with from as that which who whose whom when where while till
until if though than then there this these those he she it we they his her its our their my your all no not is are was
were has have had shall will may can like through upon into o how what now each some let
le la les un une des du de et ou mais que qui dont dans sur pour par avec sans il elle je tu nous vous ce se ne au en
der die das den dem ein eine und oder aber wie wenn dass mit von zu auf im ich er sie es wir nicht doch da
lo gli di che non per con ma si el los las y del por como ad cum sed ut nec est quae quod
""".split()

LYRICAL = """
thy thee thou thine ye hath doth dost art shalt wilt tis twas ere oft oer neer een eer oh ah lo alas naught amid yon
heart hearts soul love sweet fair dear night sky skies star stars moon sun light dream dreams sleep tears eyes breast
heaven wind winds sea wave waves flower flowers rose song sing bright dark wild gentle soft golden lonely weary joy
woe grief sorrow death earth morn eve dawn bloom smile sigh breath wings shade beneath me
""".split()

BOOKISH = """
vol vols p pp ed edition ibid see cf etc chap chapter page fig note no mr mrs dr rev esq co st london york boston
printed published author copy cloth price street university college society committee president company school per
also however during several various number following used about between because general years
""".split()

GIVEN_NAMES = frozenset(
    """
abraham adam adelaide agnes alan albert alexander alfred algernon alice allan amelia amy andrew ann anna anne annie
anthony arthur barbara ben benjamin bernard carl caroline catherine celia charles charlotte christina christopher clara
daniel dante david dora dorothy edgar edith edmund edna edward edwin eleanor eliza elizabeth ella ellen emily emma
eric ernest ethel eugene ezra felicia florence frances francis frank frederic frederick friedrich geoffrey george
gerald gilbert hannah harold harriet harry heinrich helen henry herbert horace hugh isaac jacob james jane jean jessie
johann john jonathan joseph julia julian katharine katherine laura laurence lawrence leigh lewis louis louisa louise
lucy lydia margaret maria martha martin mary matthew maurice michael nathaniel nicholas oliver oscar patrick paul percy
peter philip phoebe pierre ralph richard robert roger rupert ruth samuel sara sarah sidney stephen susan theodore
thomas victor walt walter wilfred wilfrid william
""".split()
)
