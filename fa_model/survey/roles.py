"""What a column is for, judged by its header and by what it holds."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from fa_model import progress
from fa_model.survey.dataset import Role
from fa_model.survey.draft import MOST_ANSWERS, Draft
from fa_model.survey.import_options import ImportOptions
from fa_model.survey.knowledge import Platform, facts, fold

_LABEL_WORDS = 4
_EMAIL = re.compile(r"\w@[\w-]+\.\w")
_DETAILS = re.compile(
    r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?![\d.])"  # IPv4
    r"|(?i:(?:[0-9a-f]{1,4}:){4}|[0-9a-f]{4}::)"  # IPv6
    r"|^\+\d[\d ()/.-]{7,}$|^\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}$|^0\d{2,4}[ /-]?\d[\d ]{5,}$"  # phone
    r"|^\d{17}[\dX]$"  # a Chinese identity number
    r"|-?\d{1,2}\.\d{3,}, ?-?\d{1,3}\.\d{3,}",  # a position
    re.MULTILINE,
)
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d+ ?(秒|s|sec|min)$")


def assign_roles(
    drafts: Sequence[Draft], rated: Collection[Draft], platform: Platform, options: ImportOptions
) -> None:
    """`rated` are the columns that look like ratings. Possible items are left without a role."""
    families = Counter(draft.family for draft in drafts if draft.values is not None)
    rated_numbers = {draft.number for draft in rated}
    for draft in drafts:
        progress.checkpoint()
        in_family = bool(draft.family) and families[draft.family] >= 3
        roles = [role for role, names in platform.roles.items() if platform_match(draft, names)]
        if draft in rated or (draft.heading.stem and in_family and not draft.cells.words):
            amid = {draft.number - 1, draft.number + 1} <= rated_numbers
            roles += _rating_roles(draft, in_family=in_family, amid=amid)
        else:
            roles += header_roles(draft)
            roles += _content_roles(draft, first=draft is drafts[0], in_family=in_family)
            prose = "demographic" not in roles and _is_prose(draft)  # countries are many too
            if _holds_details(draft) or (_are_names(draft) if roles[:1] == ["id"] else prose):
                roles.append("personal")
        names = {draft.name, draft.heading.header}
        if not names.isdisjoint(options.personal):
            roles = ["personal"]
        elif not names.isdisjoint(options.not_personal):
            roles = [role for role in roles if role != "personal"]
        draft.role = "personal" if "personal" in roles else next(iter(roles), None)


def _rating_roles(draft: Draft, *, in_family: bool, amid: bool) -> list[Role]:
    """Ratings tell nobody's address, and within a block “Income” or “E-mail” is an item."""
    member = bool(draft.heading.stem) or (in_family and not draft.heading.wording)
    possible = {
        "metadata": True,
        "derived": not draft.heading.stem,
        "demographic": not member,
        "id": not member and not amid,
    }
    return [role for role in header_roles(draft) if possible.get(role)]


def platform_match(draft: Draft, pattern: str) -> bool:
    """Older exports have V1, V2 … as headers, and the platform's names in the row below."""
    heading = draft.heading
    names = [heading.name, heading.header]
    if re.fullmatch(r"V\d+", heading.name):
        names.append(heading.wording * (not heading.stem))
    return any(re.fullmatch(pattern, name, re.IGNORECASE) for name in names if name)


def header_roles(draft: Draft) -> list[Role]:
    heading = draft.heading
    name = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", heading.name))
    wording = fold(heading.wording)
    # A short statement, such as “I feel my age”, is no label.
    labels = [
        text
        for text in (name, wording)
        if len(text.split()) <= _LABEL_WORDS and not re.match(r"(i|am|ich|je|me) \w+ ", text)
    ]
    if draft.values is not None and draft.family and wording:
        labels = [text for text in labels if text == name or len(text.split()) <= 2]
    roles: list[Role] = []
    for role, patterns in facts("headers")["roles"].items():
        label, whole, question = (patterns.get(k, "(?!)") for k in ("label", "whole", "question"))
        named = any(
            re.search(rf"\b(?:{label})\b", text) or re.fullmatch(whole, text) for text in labels
        )
        if named or re.search(question, f"{name} {wording}"):
            roles.append(role)
    return roles


def _holds_details(draft: Draft) -> bool:
    words = draft.cells.words
    for start in range(0, len(words), 20_000):
        text = "\n".join(words[start : start + 20_000])
        if "@" in text and _EMAIL.search(text):
            return True
    if _DETAILS.search("\n".join(word[:200] for word in words[:: len(words) // 500 + 1])):
        return True
    numbers = draft.cells.numbers[:200]
    numbers = numbers[~np.isnan(numbers)]
    # Mobile numbers in China, which a spreadsheet stores as numbers, unlike serial ids.
    mobile = (numbers >= 13e9) & (numbers < 20e9) & (numbers % 1 == 0)
    return len(numbers) > 2 and bool(mobile.all() and np.ptp(numbers) > 1e9)


def _content_roles(draft: Draft, *, first: bool, in_family: bool) -> list[Role]:
    words, values = draft.cells.words, draft.values
    if values is None:
        sample = words[:50]
        if _are_dates(words):
            return ["metadata"]
        unique = len(words) > max(0.95 * len(draft.cells), 3)
        coded = all(re.search(r"\d", word) and " " not in word for word in sample)
        brief = all(len(word.split()) <= 2 for word in sample)
        return ["id"] if unique and (coded or (first and brief)) else []
    opening = values[:1000]
    if len(opening) < 8 or not (opening % 1 == 0).all():
        return []
    rising = bool((np.diff(opening) > 0).all())
    distinct = len(opening) >= 30 and len(np.unique(opening)) == len(opening)
    numbered = distinct and np.ptp(opening) == len(values) - 1
    return ["id"] if rising or numbered or (first and distinct and not in_family) else []


def _is_prose(draft: Draft) -> bool:
    """People write names and much else in an open answer, so it counts as personal."""
    words = draft.cells.words
    if draft.values is not None or not words or _are_dates(words):
        return False
    return len(words) > min(4 * MOST_ANSWERS, 0.5 * np.count_nonzero(draft.cells.codes >= 0))


def _are_dates(words: Sequence[str]) -> bool:
    """Or times, or durations such as “95 s”."""
    return sum(bool(_DATE.match(word)) for word in words[:50]) > 0.8 * len(words[:50])


def _are_names(draft: Draft) -> bool:
    words = draft.cells.words[:500]
    names = sum(bool(re.fullmatch(r"[^\W\d_]{2,}(?:[ ,.'_-]+[^\W\d_]+)*\.?", w)) for w in words)
    return names > 0.1 * len(words)
