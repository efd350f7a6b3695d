"""Words that often mark a post of a rare kind. They choose posts to label or distil on, and judge none."""

import re

KEYWORDS = {
    "death": r"died|passed away|killed (my|him|her)|(his|her) death|fatal|committed suicide",
    "life": r"(almost|nearly) (died|killed)|icu|intensive care|cardiac arrest|life support|coma"
    r"|life.threatening|ventilator|resuscitat\w+|near death",
    "hospital": r"hospital\w*|admitted",
    "emergency": r"emergency|(the|to|in) e\.?r|ambulance|911|a&e|paramedics?|urgent care",
    "disability": r"disabled|disability|permanent\w*|wheel ?chair|crippled|paraly[sz]\w+"
    r"|(could ?n.?t|could not|unable to|can.?t) (walk|work)",
    "birth": r"birth defects?|miscarr\w+|still ?b[oi]r\w+|ectopic|born with|cleft|spina bifida",
    "suicide": r"suicid\w+|kill(ing)? myself|self.harm|end my life|want(ed)? to die|cutting myself",
    "grave": r"seizures?|stroke|heart attack|clots?|embolism|dvt|(kidney|liver|renal|heart) (failure|damage)"
    r"|pancreatitis|cancer|tumou?r|anaphyla\w+|angioedema|(throat|tongue) (clos|swel|swol)\w+|sjs"
    r"|stevens?.johnson|psycho(sis|tic)|serotonin syndrome|tardive|ketoacidosis|dka|rhabdo\w*|sepsis"
    r"|blind\w*|deaf\w*|ruptured?|perforat\w+|gastroparesis|obstruction|gall ?bladder|internal bleeding"
    r"|(vomit|throw|cough)\w* (up )?blood|a-?fib|surgery|transfusions?|passed out|hallucinat\w+|jaundice",
    "pregnancy": r"pregnan\w+|trimester|preggo",
    "breastfeeding": r"breast.?fe\w+|nursing (my|a|mo\w+)|while nursing|breast ?milk|milk supply",
    "error": r"accidental\w*|by (mistake|accident)|mistakenly|wrong (dos\w+|med\w*|pill|strength|pen)"
    r"|double dos\w+|pharmac\w+ (gave|error|made)",
    "compounded": r"compound\w*|counterfeit|fake|gr[ae]y market|peptides?|knock.?off|pressed|laced",
    "complaint": r"defective|malfunction\w*|faulty|leak(ed|ing|s)|reformulat\w+|crumbl\w+|f[ae]lls? off"
    r"|(bad|new|different) (batch|formula\w*|manufacturer)|recall(ed)?|clog\w+|the generic|jammed",
    "interaction": r"interact\w+|grapefruit|mix(ed|ing) (\w+ )?with|combin\w+ (with|of)|with alcohol",
    "misuse": r"overdos\w+|od'?e?d|snort\w*|abus(e|ed|ing)|get(ting)? high|recreational\w*"
    r"|took too (many|much)",
    "rechallenge": r"tried (it )?again|restarted|started (it )?(back|again)|went back on|regain\w*",
}
RARE = re.compile(rf"\b(?:{'|'.join(KEYWORDS.values())})\b")
"""Any of them, in lower-case text."""
