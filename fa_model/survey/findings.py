"""What the user is told about a reading: its notices, its open questions and its summary."""

import shlex
from collections.abc import Iterable, Sequence

import numpy as np

from fa_model.arrays import Mask
from fa_model.notices import Fix, Notice, Severity
from fa_model.phrases import counted, listing
from fa_model.reading.table import written
from fa_model.survey.dataset import AnswerSet, Oddity
from fa_model.survey.draft import Draft
from fa_model.survey.import_options import Code, ImportOptions
from fa_model.survey.knowledge import spelling


def shown(code: Code) -> str:
    return f"“{code}”" if isinstance(code, str) else written(code).replace("-", "−")


def _flag(name: str, codes: Iterable[Code]) -> str:
    parts = [f'"{code}"' if "," in str(code) else written(code) for code in codes]
    value = shlex.quote(",".join(parts))
    return f"--{name}{'=' if value.startswith('-') else ' '}{value}"


def oddities(drafts: Sequence[Draft], kept: Mask, options: ImportOptions) -> tuple[Oddity, ...]:
    """Each code that was blanked, is in doubt among those kept, or that the user vouched for."""
    found: dict[tuple[Code, str], tuple[Code, dict[str, int]]] = {}
    for draft in drafts:
        if draft.values is None or draft.role in ("id", "personal", "metadata"):
            continue
        counts = [(code, "missing", count) for code, count in draft.missing.items()]
        for status, codes in (("open", draft.doubtful), ("real", options.real_answers)):
            counts += [(c, status, int(np.count_nonzero(draft.holding(c) & kept))) for c in codes]
        for code, status, count in counts:
            if count:
                key = (spelling(code) if isinstance(code, str) else code, status)
                found.setdefault(key, (code, {}))[1][draft.name] = count
    return tuple(
        Oddity(code, sum(counts.values()), tuple(counts), status)  # type: ignore[arg-type]
        for (_, status), (code, counts) in found.items()
    )


def missing_notices(found: Sequence[Oddity], options: ImportOptions) -> list[Notice]:
    return [
        Notice(
            "missing_code",
            f"{shown(odd.code)} is read as a missing answer ({counted(odd.count, 'cell')}).",
            odd.items,
            (Fix("Keep as an answer", reading=options.deciding([odd.code], missing=False)),),
            hint=f"Keep it with {_flag('real-answers', [odd.code])}.",
        )
        for odd in found
        if odd.status == "missing" and odd.code not in options.missing_codes
    ]


def value_questions(
    found: Sequence[Oddity], drafts: Sequence[Draft], options: ImportOptions
) -> list[Notice]:
    """One question a value, but one for all fractions, which imputed means leave by the dozen."""
    open_ = [odd for odd in found if odd.status == "open"]
    fractions = [odd for odd in open_ if not isinstance(odd.code, str) and odd.code % 1]
    groups = [[odd] for odd in open_ if odd not in fractions] + [fractions] * bool(fractions)
    scales = {draft.name: draft.scale for draft in drafts}
    questions = []
    for group in groups:
        codes = [odd.code for odd in group]
        items = tuple(dict.fromkeys(item for odd in group for item in odd.items))
        scale = scales[items[0]]
        usual = "lies far from the other values"
        if isinstance(codes[0], str):
            usual = "is not like the other answers"
        elif scale:
            usual = f"the other answers run from {shown(scale.low)} to {shown(scale.high)}"
        fixes = [Fix("Treat as missing", reading=options.deciding(codes, missing=True))]
        flag = _flag("missing-codes", fixes[0].reading["missing_codes"])
        hint = f"To treat it as missing, use {flag}"
        ask = "Correct it in the file, or treat it as missing."
        if not isinstance(codes[0], str):
            fixes.append(Fix("Keep as an answer", reading=options.deciding(codes, missing=False)))
            hint += f"; to keep it, {_flag('real-answers', fixes[1].reading['real_answers'])}"
            ask = "Is it a real answer, or a missing one?"
        times = counted(sum(odd.count for odd in group), "time")
        message = (
            f"{listing(map(shown, codes), word='or')} occurs {times} in {listing(items)}, "
            f"but {usual}. {ask}"
        )
        questions.append(
            Notice("ambiguous_value", message, items, tuple(fixes), Severity.WARNING, hint + ".")
        )
    return questions


def order_questions(sets: Sequence[AnswerSet]) -> list[Notice]:
    return [
        Notice(
            "answer_order",
            f"The order of the answers to {listing(answers.items, most=4)} is not known: "
            f"{listing(map(shown, answers.answers), most=12)}. Put them in order, lowest first.",
            answers.items,
            severity=Severity.WARNING,
            hint="List them all as --answer-order 'lowest|…|highest', "
            "and any that is no answer under --missing-codes.",
        )
        for answers in sets
        if not answers.ordered
    ]
