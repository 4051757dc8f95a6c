"""Classes of words that courts use alike, so that what one court teaches holds for another.

An Indian court says that an appeal "is dismissed", and an American one that a judgment "is
affirmed". The classes say only that these words are akin; what they signal is learnt.
"""

CUES = {
    "issue": "issue issues question questions point points",
    "whether": "whether",
    "arises": "arise arises arising raise raises concerns turns involves presented presents",
    "deciding": "consideration determination decide decided determine determined resolve",
    "matter": """appeal appeals petition petitions application applications motion motions claim
        claims action suit writ revision reference complaint pourvoi pourvois requête""",
    "decision": "judgment judgement order orders decree decision conviction sentence arrêt",
    "disposed": """allowed dismissed granted denied affirmed reversed vacated remanded remitted
        quashed aside disposed refused upheld restored rejected overruled answered confirmed
        modified acquitted ordered rejeté rejetée""",
    "dispose": """allow dismiss grant deny affirm reverse vacate remand remit quash refuse uphold
        restore reject overrule answer declare direct rejette casse annule confirme infirme""",
    "fails": "fails fail succeeds succeed",
    "costs": "costs dépens",
    "therefore": "therefore accordingly thus hence consequently follows result donc ainsi",
    "reasons": "reasons reason foregoing aforesaid circumstances light discussion motifs",
    "we": "i we my our us me",
    "view": "view opinion conclusion satisfied persuaded convinced hesitation",
    "hold": "hold find finds conclude concludes think consider see accept",
    "agree": "agree agrees concur concurs disagree dissent dissenting",
    "held": "held found concluded observed considered said stated noted thought ruled",
    "erred": "erred error erroneous wrong wrongly right rightly correct justified merit",
    "argues": """submit submits submitted submission submissions contend contends contended
        contention contentions argue argues argued argument arguments urged asserts maintains""",
    "counsel": "counsel advocate attorney qc kc mr ms shri sri",
    "claimant": "appellant appellants petitioner petitioners applicant plaintiff claimant veteran",
    "opponent": "respondent respondents defendant defendants appellee prosecutor revenue crown",
    "court": "court judge tribunal board commissioner magistrate lord lady justice cour",
    "citation": "v vs versus supra scc scr air itr wlr ac qb ewca uksc ukhl cir",
    "provision": "section sections article articles rule rules regulation clause act statute",
    "quoting": "reads provides states extract reproduced",
    "heard": "heard perused carefully rival",
    "evidence": "evidence witness witnesses record testimony testified deposed",
    "facts": "facts background briefly",
    "this": "this these present instant",
    "is": "is are be stands stand hereby",
    "was": "was were had",
    "would": "would should must shall will",
    "not": "not no cannot nor neither",
    "if": "if unless where",
    "because": "because since",
}
CUE_OF = {word: cue for cue, members in CUES.items() for word in members.split()}
