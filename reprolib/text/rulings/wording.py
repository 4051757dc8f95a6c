"""The words in which courts rule, as patterns over lower-cased text with single spaces."""

from reprolib.lazy import late_pattern
from reprolib.text.clues import Clues
from reprolib.text.voices import ARGUES, ARGUMENT_STEM, DECIDED

ANY_VERB = Clues(
    "allow|dismiss|affirm|affrm|revers|vacat|uphold|upheld|grant|deni|deny|refus|reject|aside"
    "|quash|confirm|overturn|recall|fail|succeed|rejet|casse|accueill|infirm|annul|ment for|ment to"
    "|ment in|ment is|struck|accordé|admis|irrecev|réform|néant|enter|sought|declin|remand|remitted"
    "|writ |declared|bail|liable|award|to pay|condamn|sustain|guilty|coupable|absolute|discharged"
)
_BRACKETED = r"\([^()]{0,200}\)|\[[^\[\]]{0,20}\]"
# A literal that every match has, the pattern and its replacement. They are applied in order, and
# afterwards "appeal" is always an appeal that a court can rule on.
_SIMPLIFICATIONS = (
    (". ", r"(?:^|(?<=: ))[a-h]\. ", ""),
    ("", rf"\*|_|\\|{_BRACKETED}| (?:{_BRACKETED})", ""),  # quick, as each branch starts plainly
    ("cross", r"\bcross[ ‑–-]?appeal", "crossappeal"),
    ("court", r"\bcourts? of (?:criminal |civil |special )?appeal(?:'?s)?\b", "lowercourt"),
    ("appe", r"\b(?:appeals?|appellate) (?:court|tribunal|division)s?(?:'s)?", "lowercourt"),
    ("affrm", r"\baffrm", "affirm"),  # a ligature that a PDF lost
    (" and ", r"\bbe,? and (?:the same |it |they )?(?:hereby )?(is|are)\b,?", r"\1"),
    ("reviewed", r"\breviewed and (?=set)", ""),
    ("an order of", r"\ban order of (?:certiorari|mandamus)", "the relief"),
    ("struck", r"\bstruck (?:out|(?:off|from) the roll)", "dismissed"),
    ("leave", r"\b(?:special )?leave to appeal", "permission"),
    ("summary", r"\bsummary judge?ment", "summaryjudgment"),
    (" appeal", r"\b(permission|rights?|grounds?|notice|costs) (?:to|of)(?: th\w+)? appeal", r"\1"),
    (" to ", r"\b(?:motion|application)s? to (?:dismiss|strike out)", "defencemotion motion"),
    ("special", r"\bspecial pleas?", "defenceplea motion"),
    ("motion", r"\bmotions? to (?:vacate|quash|set aside|reverse)", "motion"),
    ("on appeal", r"\bon appeal\b", ""),
    ("if", r"\b(?:even if|if only)\b", ""),
    ("if ", r"\bif (?:necessary|(?:my|your) l\w+(?: and my l\w+)? agrees?)", ""),
    (".", r"\b(mrs?|ms|dr|nos?|v|inc|ltd|co|[a-z])\.", r"\1"),
    ("  ", r"  +", " "),
)
SIMPLIFICATIONS = [(clue, late_pattern(old), new) for clue, old, new in _SIMPLIFICATIONS]

# What is ruled on, and the verbs that go with it.
_REQUEST = (
    r"(?:cross)?appeals?|(?:application|petition|motion|claim|action|suit|summons|revision"
    r"|request|grievance|complaint|exception|writ(?! petition| appeal)|prayer|(?<=this )(?:case"
    r"|cause))s?"
    r"|service connection|entitlement|permission|summaryjudgment(?! motion)|reliefs?|bail(?! appl)"
)
_DECISION = (
    r"(?:judge?ment|decision|order|decree|interlocutor|conviction|sentence|ruling|dismissal"
    r"|denial|award)s?"
)
DECISION = late_pattern(_DECISION)
_NOUN = rf"(?P<noun>{_REQUEST}|{_DECISION})\b(?!')"
NOUN = late_pattern(rf"\b{_NOUN}")
# How the verbs start by which whoever brought it wins, and loses.
WINS_REQUEST = ("allow", "grant", "uph", "succeed")
LOSES_REQUEST = ("dismiss", "refus", "reject", "den", "fail")
UPSETS_DECISION = ("revers", "vacat", "set", "quash", "overturn", "recall")
UPHOLDS_DECISION = ("affirm", "uph", "confirm")
VERB = late_pattern(
    r"\b(?:(?:allow|dismiss|grant|reject|affirm|confirm|quash|overturn|recall|uphold)(?:e?s|ed"
    r"|ing)?"
    r"|(?:refus|revers|vacat)(?:es?|ed|ing)|den(?:y|ies|ied)|upheld|sets? aside)\b"
)
_STOPS = (
    "to|that(?! appeal)|which|for|on|as(?! appeal)|with|because|but|is|was|be|by|from|against"
    "|it|them|allows?|dismiss|dismisses|arguments?|submissions?|contentions?|grounds?|opinion"
)
# After an active verb: " the council's second appeal".
OBJECT = late_pattern(
    rf"(?P<named>(?:,? in part,?)?(?: (?!(?:{_STOPS})\b)[^\s;:.]+){{0,11}}?) {_NOUN}"
    r"(?! (?:appeal|crossappeal|motion|petition|application))"
)
# "I would allow the first appeal and dismiss the second."
PRONOUN = late_pattern(
    r" (?:it|them|th(?:at|ose) of|the (?:second|third|others?|rest|remainder)(?=\W*$| with"
    r"| in))\b(?! to )"
)
# "We affirm.", and "we reverse" whatever follows, unless it is only reasoning.
NO_OBJECT = late_pattern(
    r"(?:affirm|revers|vacat)(?:e?s|e)?\b"
    r"(?! (?:that|our|an?|only|course)\b| [^,;]{0,30}\b(?:opinion|principle|stay|rule|holding)\b)"
)

_ADVERB = (
    r"(?:\w+ly|therefore|thus|also|too|hereby|now|then|so|still|all|both|each|however|likewise"
    r"|nonetheless|nevertheless|myself|not|hence|herewith|in (?:part|all (?:things|respects)"
    r"|consequence|the result|any event)"
    r"|by (?:a )?majority|in each case|and (?:the same )?(?:is|are|stands?)|in (?:my|our) \w+"
    r"|for (?:my|our) (?:own )?part"
    r"|for th\w+ reasons?(?: given(?: by \w+ \w+)?)?|and (?:it )?(?:is|are))"
)
_ADVERBS = rf"(?:,? {_ADVERB}\b,?|, [^,;]{{1,60}},){{0,4}}"
_MODAL = r"(?:must|should|will|shall|would|could|might|may|cannot|can|ought to|does|do)"
_PARTICIPLE = (
    "allowed|dismissed|granted|denied|refused|rejected|upheld|affirmed|confirmed|reversed|vacated"
    "|quashed|overturned|recalled|set aside"
)
PASSIVE_VERB = late_pattern(rf" (?:{_PARTICIPLE}|fails?|succeeds?)\b(?! to (?!th|a ))")
# "... must therefore be dismissed", "... fails". Not "is allowed to", nor "fails to".
PASSIVE = late_pattern(
    rf"(?: (?P<auxiliary>(?:{_MODAL}|(?:ha(?:s|ve)|falls?|deserves?|(?:is"
    rf"|are){_ADVERBS} (?:liable|due)){_ADVERBS} to)"
    rf"{_ADVERBS} (?:be|stand|have been)|is|are|be|was|were|stands?|ha(?:s|ve) been))?"
    rf"(?(auxiliary){_ADVERBS}|(?: (?:partly|partially))?)"
    rf" (?P<participle>{_PARTICIPLE})\b(?! to (?!th|a ))"
    rf"|(?: (?P<modal>{_MODAL}))?{_ADVERBS} (?P<intransitive>fails?|succeeds?)\b(?! to (?!th))"
)
# The noun nearest the verb, unless a preposition makes it part of an earlier one's description.
SUBJECT = late_pattern(
    rf"\b{_NOUN}(?P<qualifier>(?:,? (?:of|by|in|on|for|against|from|under|to|as|no|filed|brought"
    r"|being|preferred|taken|@|made|dated|entered|appealed|below|\d+|and (?:the )?crossappeals?)\b"
    r"(?: (?!(?:that|which|who|is|are|was|were|be|must|should|but)\b)[^\s;:]+){0,22}?)?"
    rf"(?<! and)|[^;:]{{0,80}} and(?: it)?){_ADVERBS}$"
)
GOVERNED = late_pattern(
    r"\b(?:of|against|from|in|on|to|under|by|for)(?: (?!and\b|that\b|reason)[^\s,;]+){0,3} $"
    r"|appeals? and (?:the )?$"
)
PHRASE_START = late_pattern(
    r"[,;:]|\b(?:and|but|that(?= \S)|reasons?|therefore|accordingly|result|view|so)\b"
)
# "The appeal has no merit, and it is dismissed."
IT = late_pattern(r"(?:^|, |and )(?:it|they|which|the same)(?: therefore| accordingly)?$")
# "W.P. 12 of 2030 is allowed" rules on something, and "this argument is dismissed" does not.
NO_REQUEST = late_pattern(
    r"^\W*an? |\b(?:grounds?|argument|submission|contention|objection|point|issue|amendment"
    r"|costs?|count"
    r"|assignment|error|he|she|who|which|that|employee|time|period|interest|deduction|charge"
    r"|defendant)s?\b"
)
# All that stands before the participle in "Appeal dismissed."
HEADLINE = late_pattern(
    r"(?:(?:held|result|disposition|order)\W+|[\d\W]+|the )?(?:[\w']+ ){0,2}"
    rf"(?:{_REQUEST}|{_DECISION})(?: and crossappeals?| accordingly"
    r"| (?:of|for|filed|and sentence)\b(?: (?!was|were|is|and|who|which|that)[\w']+){0,9})?"
)
# "... is allowed on ground 1 and dismissed on ground 2."
CARRIES_ON = late_pattern(
    rf"(?:\b(?:and|but)|,)(?: (?:the|his|her|their)(?: [\w']+){{0,3}} (?:{_REQUEST}))?$"
)

LIST_ITEM = late_pattern(r"\(?(?:[a-h]|[ivx]{1,4}|\d{1,2})\)\s|[a-z]")

# Who is speaking. "Before" and "after" are the words either side of the verb.
WRITER = late_pattern(
    r"\b(?:i|we|(?:the supreme|this|the) court(?! (?:of|below|in|at)\b)|the board|the undersigned"
    r"|the tribunal(?= (?:\w+ly |therefore )?\w+s )"
    r"|(?<=^)it(?= (?:\w+ly |also |therefore )?\w+s )|(?<=however, )it)\b(?!')"
)
# All that may lie between the writer and the writer's own verb: " would, with regret, ".
LEADS_TO_VERB = late_pattern(
    r"(?:,? (?:would|will|shall|should|must|do|does|have|has|had|am|are|cannot|can|reached|come"
    r"|of|the"
    r"|(?:propose|decided?|compelled|constrained|bound|inclined|minded|proceeds?|goes on|agree"
    rf"|unable|decline|see no reason|no (?:option|choice|alternative) but|to) ?(?:to)?|{_ADVERB}"
    r"|(?:by|in) (?:a|the) [\w ,:–-]{0,30}?(?:majority|decision|judgment)(?: of [\w :–-]{3,16}?)?"
    r"|by majority|by \w+ to \w+)\b|, [^,;]{1,120}(?=,)){0,8},? "
)
PROPER_COURSE = late_pattern(
    r"^\W*(?:the (?:proper|right|appropriate) (?:course|order)|(?:my|our) decision"
    r"|the decision of th\w+(?: upper)? (?:tribunal|court)) is(?: \w+)? to $"
)
ORDERS_THAT = late_pattern(
    r"(?:^ordered|(?:is|hereby|we) (?:\w+ )?(?:ordered|recommended)|court orders"
    r"|\b(?:i|we|undersigned) (?:\w+ )?(?:move|order|propose|recommends?)"
    r"|this court's (?:judgment|order) is)"
    r"(?:(?:,| and|, and) (?:adjudge|decree|declare)\w+)*(?: that|:)"
)
LEADS_TO_GERUND = late_pattern(
    r" (?:\w+ ){0,3}(?:no hesitation|join|concur|agree)(?: with [\w ]{1,40})? in "
)
# "I would set aside the order and, for the same reason, dismiss ..."
COORDINATED = late_pattern(
    rf"(?:\b(?:and|but)|[,;:]|(?<=would)){_ADVERBS}(?: (?:would|will|goes on to"
    rf"|it))?{_ADVERBS} $"
)
OTHER_COURT = late_pattern(
    r"\b(?:court|lowercourt|judge|tribunal|house|division|which|who|he|she|they|was|were)\b"
)
# "Counsel submits that we ...", "In Alder v Birch this court ..."
REPORTS_COURT = late_pattern(
    rf"\b(?:{ARGUES}|asks?|requests?)(?: that)? (?:i|we|th\w+ court)$"
    r"|\b(?:where|when|whether|should|will) (?:i|we|th\w+ \w+)$"
    r"|^(?:in|see) [^,]{0,60} v [^;]* (?:we|court)$"
)
# "... contends that", "... held on the facts that", "... said:"
REPORTING = late_pattern(
    rf"\b(?:(?:{ARGUMENT_STEM}|conclu[ds]|consider|decid|accept|agree|propos|urg|assert|claim"
    r"|order|direct|stat|provid|rul|declar|think|hold|find|observ|pray)\w*"
    rf"|{ARGUES}|{DECIDED}|case is|position is|(?:his|her|their|the) (?:view|opinion))"
    r"(?<!my conclusion)(?<!our conclusion)"
    r"(?:(?: (?:\w+ly|with|at|in|by|before|for|is|was|on)\b[^,;]{0,100}?)?,? that\b)|according to"
    r"|\b[io]n (?:his|her|their|its|[\w ]{1,30}'s?) (?:submissions?|argument|contention|case),"
    rf"|\b(?:{ARGUES}|said|held) (?=(?:the|this|his|her) )"
    rf"|(?<=\w )(?:{ARGUES}|{DECIDED})(?: [\w ]{{1,30}})?:"
)
# "The court must allow the appeal" is a statute speaking.
DUTY = late_pattern(r" (?:must|shall|should|can)(?: not)?(?: \w+ly| then)? ")
PRECEDENT = late_pattern(r" in [^,;]{1,60} v ")
BY_ANOTHER = late_pattern(
    r" by (?!consent|a majority|majority|reason)| on \d+ \w+ \d{4}"
    rf"|, (?:[\w']+ ){{1,3}}{ARGUES}[,.]"
)
# "The appeal was dismissed" is history, unless it is drawn as a conclusion.
CONCLUDING = late_pattern(
    r"^\W*\d* ?(?:accordingly|in the result|(?:it is )?for (?:all )?th[\w ]+ reasons)"
    r"|accordingly \w+$"
)
AT_THE_HEARING = late_pattern(
    r"(?:for these reasons|this is why),(?: at the hearing,)? the court $"
)
# "It follows that the ruling that ... was wrong and the appeal ..."
CONCLUDING_CLAUSE = late_pattern(
    r"(?:but )?(?:accordingly|it follows|for (?:all )?th[\w ]+ reasons?)\b.* and th\w+ $"
)
# "If I am wrong", "Had it been late", "Should the appeal succeed".
CONDITION = late_pattern(
    r"\b(?:if|unless|but for(?! (?:\w+ ){0,3}reasons)|suppos(?:e|ing)|assuming|provisional"
    r"|in the event that|otherwise have"
    r"|(?:^|(?<=, )|(?<=but ))(?:had|were) (?:i|we|it|th\w+)|would otherwise|^should th\w+"
    r"|at first|initially)\b"
)
CONDITION_AFTER = late_pattern(r",? (?:only |but only )?(?:if|unless|where|when|had|were it)\b")
DOUBT = late_pattern(
    r"\b(?:whether|why|when|where|likely|not (?:\w+ ){1,3}that|unable to \w+ that)\b[^,;]*$"
)
NEGATED = late_pattern(
    r"(?:not|n't|(?:decline|refuse|unable|no reason) to)(?: \w+ly| therefore| have)? $"
)

# How much is ruled on.
INDEFINITE = late_pattern(
    r"^ ?(?:\w+ )?(?:an?|any|no|such|every)(?: \w+)?$|^ (?:an?|any|no|such)\b"
)
# Orders along the way. Two spaces and "that" find "I reject the claim that ...".
SIDE_ISSUE = {
    "application": late_pattern(
        r"\b(?:costs of|for costs|pending|adjourn|pauperis|connected|miscellaneous (?:\w+ )?if"
        r"|leave to (?:pro|sup)"
        r"|interim|interlocutory|other relief|appealab|appoint|rehearing|to file"
        r"|interven|oral argument|to strike|to seal|judicial notice|as moot"
        r"|for (?:\S+ )?fees)|  that "
    ),
    "decision": late_pattern(
        r"\bon (?:\w+ ){1,2}(?:issue|point|question)|(?:as to|for) costs|costs $|on crossappeal"
        r"|\b(?:interim|stay|scheduling)\b"
    ),
}
STEP = late_pattern(r"\b(?:permission|certiorari|extension|condon|for leave|leave petition)")
CLAUSE_END = late_pattern(
    r"[;:.]|\b(?:and|but|because|holding|finding|declaring|since|for the reasons?)\b"
)
PARTLY = late_pattern(
    r"\bin part\b(?! \d| [ivx]+\b)|\bpart(?:ly|ially|iellement)\b|\ben partie\b"
    r"|\bto (?:th\w+|an?|some) (?:\w+ )?extent\b"
)
LIMITED_BEFORE = late_pattern(r"\bto th(?:is|at) (?:limited )?extent\b[^;]{0,50}$")
LIMITED_AFTER = late_pattern(
    r"[^;:.]{0,80}?\b(?:but|albeit|though) (?:only )?(?:to the extent|in part\b)"
    r"|,? (?:save|except) (?:as|for|in|on|to)\b(?! to costs| costs)"
)
IN_OTHER_RESPECTS = late_pattern(r"\ball other respects|\bexcept (?!that|.{0,12}costs)")
# One appeal of several: "the second", "Mr Birch's", or "Mr Birchs" in some copies.
NARROW_NAME = late_pattern(
    r"\b(?:that|first|second|third|other|part|aspect|remaining|mrs?|ms|her|their|in|of|by|on"
    r"|against)\b|'|(?<!thi)s$"
)
# One appeal or ground of several: "... by the council", "... on the first issue".
NARROW_CLAUSE = late_pattern(
    r" (?:of|by|against|brought|in (?!part|full|its|their|any|accord)|as (?:to|regards)"
    r"|(?:in)?so ?far"
    r"|on (?:th(?:is|at)|the \w+(?: \w+)?|ground|issue|count)\b(?! that| ground that))"
)
# The case itself, as against a motion in it.
WHOLE_CASE = late_pattern(r"^(?!.*motion).*\b(?:claim|action|suit|complaint|petition|case|review)")
