"""What a full stop means in English and French legal writing. All entries are in lower case."""

import re


def _listed(entries: str) -> frozenset[str]:
    return frozenset(entries.split())


# These lead into a name or a phrase, so they never end a sentence.
LEADING = _listed("""v vs mr mrs ms messrs dr drs prof hon rev rt sgt lt capt maj cpl pte insp smt
    sh shri m/s e.g eg i.e ie cf viz w.e.f u/s mme mmes mlle mm""")

# These lead into a number ("para. 12", "art. L. 2314-1"). Before a word they may end a sentence.
NUMBERING = _listed("""no nos n s ss sec secs sect subs subsec para paras par pp p art arts al cl ch
    chap c sch sched reg regs r rr ord vol pt fig ex exh doc fn ed rs jan feb mar apr jun jul aug
    sep sept oct nov dec janv févr avr juil déc approx id ibid op cit dkt consid let lit
    chiff préc""")

# These sit inside names and citations. They end a sentence only before a word that opens one.
CITING = _listed("""j jj lj ljj cj cja ja jja co cos bros assn ass'n dept dep't govt gov't univ st
    mt ave rd jr sr esq app vet fed cir ct supp dist div cal mass ill mich minn wis tex fla colo
    conn ariz ore okla pa va ga md ky la mo ala ark del kan neb nev tenn ont alta sask que qué nfld
    stat pub const amend crim cr crl civ proc evid admin comm comm'n gen ins mfg nat'l int'l sup
    cert ann misc cas eng rep ld pvt pty addl asst dy anr ors etc cass soc com bull ass plén
    trav""")

# Company forms close a name, and so they end a sentence before most capitals.
COMPANY = _listed("ltd inc corp plc llc llp")

# After these, a single capital is a label ("Schedule A."), not someone's initial.
LABELLED = _listed("""schedule annex annexe annexure appendix exhibit part form class category
    group table section division chapter plan option ground issue lot unit block type grade
    hepatitis vitamin size model tier zone wing building room""")

OPENING = _listed("""a accordingly after all also although an and another any as at because before
    both but by consequently costs despite during each even finally first following for from further
    furthermore given he hence her here his however i if in indeed instead it its leave meanwhile
    moreover my neither nevertheless no nobody none nor not nothing on once one only our second
    see she since so some such that the their then there thereafter therefore these they third this
    those though thus to under unless upon we what when where whether while with yet you
    ainsi après attendu au aux ce cependant ces cet cette dans dès elle elles en il ils l la le les
    mais or par pour selon si sur un une vu""")

_DOTTED = re.compile(r"(?:[^\W\d_]{1,3}\.)+[^\W\d_]{1,3}|[^\W\d_]")
_LISTED = CITING | COMPANY | NUMBERING


def is_abbreviation(word: str) -> bool:
    """Whether a lower-cased word before a full stop is a known short form, or initials."""
    return word in _LISTED or bool(_DOTTED.fullmatch(word))
