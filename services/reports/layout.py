"""A report's sections, in the words and tables that all formats share."""

from ..store.erasure import DEMO
from .blocks import Block, Cell, Chart, Layout, Table
from .method import method_section
from .record import AlertLine, Posts, Report, Tally, TermLine

_LABELS = {
    "labelled": "On the label",
    "related": "Near term on the label",
    "unlabelled": "Not on the label",
    "unknown": "No label data",
}
_NAMES = {
    "life_threatening": "Life-threatening",
    "emergency": "Emergency visit, no admission stated",
    "compounded_or_counterfeit": "Compounded or counterfeit product",
}
_TALLY = {
    f"{span}: {kind}": share
    for span in ("Interval", "Cumulative")
    for kind, share in {"Serious": 10, "Non-serious": 10, "Reviewed": 14}.items()
}
_STEPS = {"day": 10, "week": 10, "month": 7, "year": 4}  # how much of an ISO date names a step


def lay_out(report: Report) -> Layout:
    product = f"{report.brand.title()} ({report.drug})" if report.brand else report.drug
    only = [f"{name} {value}" for name in ("source", "dataset") if (value := getattr(report, name))]
    period = f"From {report.since or 'the first post'} to {report.until or 'the last post'}, in UTC"
    return Layout(
        f"Digital media report: {product}",
        f"{period}{''.join(f'; {part}' for part in only)}. Made on {report.made_at:%Y-%m-%d at %H:%M} UTC.",
        {
            "Summary": _summary(report),
            "Sources and screening": _sources(report),
            "Trends": _trends(report),
            "Reactions by organ class and term": _reactions(report),
            "Seriousness and special situations": _flags(report),
            "Cases": _cases(report),
            "Alerts and decisions": _alerts(report),
            "Method and limits": method_section(report),
        },
    )


def _summary(report: Report) -> list[Block]:
    total = report.total.interval
    invented = any(source.dataset == DEMO for source in report.sources)
    rows = [["All", *_cells(report.total)]]
    names = _LABELS | {"unknown": "No label data, or not coded"}
    rows += [[names[status], *_cells(tally)] for status, tally in report.by_label.items()]
    return [
        *["These figures come from the demonstration's invented posts."] * invented,
        f"Posts screened in the interval: {report.screened:,}. With a suspected reaction: {total.total:,},"
        f" of which a reviewer has confirmed {report.total.reviewed.interval:,}. Serious, with or without a"
        f" named reaction: {report.serious.interval:,}. Cases: {report.case_counts.interval:,}."
        f" Alerts: {len(report.alerts):,}.",
        "Tables count posts. A post counts once in each line that it fits, so lines do not add up to totals."
        " A post is a person's own account, and does not show that the drug caused anything.",
        Table("Totals", {"Posts with a reaction": 60, **_TALLY}, rows, {0}),
    ]


def _sources(report: Report) -> list[Block]:
    columns = {
        "Source": 18,
        "Archive": 22,
        "First post": 14,
        "Last post": 14,
        "Interval": 12,
        "Cumulative": 12,
    }
    rows: list[list[Cell]] = [
        [
            s.source or "Not stated",
            s.dataset,
            s.first_day,
            s.last_day,
            s.screened.interval,
            s.screened.cumulative,
        ]
        for s in report.sources
    ]
    blocks: list[Block] = [Table("Sources", columns, rows) if rows else "No post about this drug is stored."]
    if report.undated:
        fate = "are left out" if report.since or report.until else "are in the tables, and not in the trends"
        blocks.append(f"Posts with no date ({report.undated:,}) {fate}.")
    if report.gaps:
        gaps: list[list[Cell]] = [
            [gap.source, f"{gap.started_at:%Y-%m-%d %H:%M}", f"{gap.ended_at:%Y-%m-%d %H:%M}", gap.reason]
            for gap in report.gaps
        ]
        blocks.append("Posts were missed in these gaps in collection.")
        blocks.append(Table("Gaps", {"Source": 15, "From": 20, "To": 20, "Reason": 45}, gaps))
    else:
        blocks.append("No gap in live collection was recorded. What an archive lacks cannot be known.")
    if report.sign_offs:
        signed: list[list[Cell]] = [
            [s.since, s.until, s.reviewer, s.signed_at.date()] for s in report.sign_offs
        ]
        blocks.append(Table("Sign-offs", {"Screening from": 20, "To": 20, "Signed by": 40, "On": 20}, signed))
    return blocks


def _trends(report: Report) -> list[Block]:
    trend = report.trend
    if not trend.starts:
        return ["The interval has no dated post."]
    steps, by = [day.isoformat()[: _STEPS[trend.step]] for day in trend.starts], f"by {trend.step}"
    split = {"Non-serious": trend.non_serious, "Serious": trend.serious}
    blocks: list[Block] = [
        Chart(f"Posts screened, {by}", "stacked", steps, {"Screened": trend.screened}),
        Chart(f"Posts with a reaction, {by}", "stacked", steps, split),
    ]
    if trend.reactions:
        blocks.append(Chart(f"The commonest reactions, {by}", "lines", steps, trend.reactions))
    partial = f"The first and last {trend.step} may be partial. " * (trend.step != "day")
    return [f"{partial}Reports rise and fall with the number of posts, so read them beside it.", *blocks]


def _reactions(report: Report) -> list[Block]:
    meddra = report.method.meddra
    table = Table("Reactions", {"Organ class and term": 40, "Label": 20, **_TALLY}, [])
    for name, tally in report.organ_classes.items():
        table.strong.add(len(table.rows))
        table.rows.append([name, None, *_cells(tally)])
        terms = [reaction for reaction in report.reactions if reaction.organ_class == name]
        table.rows += [[_term(term, meddra), _label(term), *_cells(term)] for term in terms]
    if report.uncoded.cumulative.total:
        table.strong.add(len(table.rows))
        table.rows.append(["Not coded", None, *_cells(report.uncoded)])
    if not table.rows:
        return ["No reaction was reported."]
    if meddra:
        coding = f"Terms are the preferred terms of MedDRA {meddra}, under their primary organ class."
        if any(reaction.pt is None for reaction in report.reactions):
            coding += " A term marked * is not mapped to MedDRA, and has a model-labelled organ class."
    else:
        coding = "No MedDRA is imported: terms are SIDER's, under model-labelled organ classes."
    return [coding, table]


def _flags(report: Report) -> list[Block]:
    def table(name: str, heading: str, counts: dict[str, Posts], strong: set[int]) -> Table:
        rows: list[list[Cell]] = [
            [_NAMES.get(kind, kind.replace("_", " ").capitalize()), posts.interval, posts.cumulative]
            for kind, posts in counts.items()
        ]
        return Table(name, {heading: 60, "Interval": 20, "Cumulative": 20}, rows, strong)

    criteria = {"serious": report.serious, **report.criteria, "possibly_serious": report.possibly_serious}
    return [
        "These count posts with or without a named reaction. The possibly serious are not among the serious.",
        table("Seriousness", "Seriousness", criteria, {0}),
        table("Situations", "Special situation", report.situations, set()),
    ]


def _cases(report: Report) -> list[Block]:
    counts = report.case_counts
    said = (
        f"Cases with day 0 in the interval: {counts.interval:,}. Cumulatively: {counts.cumulative:,}."
        " Merged and nullified cases are not counted."
    )
    said += " Cases are those of the drug, under any brand and from any source." * bool(
        report.brand or report.source
    )
    columns = {"Case": 18, "Day 0": 13, "Due": 13, "State": 12, "Serious": 9, "Reactions": 37}
    rows: list[list[Cell]] = [
        [
            c.id,
            c.day_zero,
            c.due,
            c.state + ", overdue" * c.overdue,
            "yes" if c.serious else "no",
            "; ".join(c.reactions),
        ]
        for c in report.cases
    ]
    return [said, Table("Cases", columns, rows)] if rows else [said]


def _alerts(report: Report) -> list[Block]:
    if not report.alerts:
        return ["No alert about this drug has evidence in the interval."]
    columns = {"Alert": 9, "Reaction": 22, "From": 14, "To": 14, "People": 9, "Expected": 11, "Decision": 30}
    rows: list[list[Cell]] = [
        [
            "Rise" if alert.kind == "spike" else "Serious",
            alert.concept or "Not coded",
            *(alert.first_day, alert.last_day, alert.observed, alert.expected),
            _decision(alert),
        ]
        for alert in report.alerts
    ]
    said = "An alert counts people over its own dates, and is about the drug under any brand."
    return [said, Table("Alerts", columns, rows)]


def _cells(tally: Tally) -> list[Cell]:
    now, ever, reviewed = tally.interval, tally.cumulative, tally.reviewed
    return [
        now.serious,
        now.non_serious,
        reviewed.interval,
        ever.serious,
        ever.non_serious,
        reviewed.cumulative,
    ]


def _term(reaction: TermLine, meddra: str | None) -> str:
    if reaction.pt is None:
        return reaction.concept + " *" * bool(meddra)
    return reaction.pt if reaction.pt == reaction.concept else f"{reaction.pt} (listed as {reaction.concept})"


def _label(reaction: TermLine) -> str:
    lacking = ", ".join(reaction.unlabelled_for)
    return _LABELS[reaction.label] + f"; not on that of {lacking.title()}" * bool(lacking)


def _decision(alert: AlertLine) -> str:
    if alert.review == "open":
        return "Not yet decided"
    said = f"{alert.review.capitalize()} by {alert.reviewer} on {alert.reviewed_on}"
    return said + f": {alert.reason}" * bool(alert.reason) + " (since withdrawn)" * alert.withdrawn
