"""The form of a question, and of the values and flags that it quotes."""

import shlex
from collections.abc import Iterable
from typing import Any

from fa_model.base.messages import Message
from fa_model.base.notices import Fix, Notice, Severity
from fa_model.data.import_options import Code
from fa_model.data.sheet import written


def question(kind: str, message: Message, hint: Message, *fixes: Fix, **more: Any) -> Notice:
    return Notice(kind, message, fixes=fixes, severity=Severity.WARNING, hint=hint, **more)


def quoted(code: Code) -> str:
    return f"“{code}”" if isinstance(code, str) else written(code).replace("-", "−")


def typed(codes: Iterable[Code], comma: str = ",") -> str:
    """`codes` as they would be typed into an option."""
    texts = map(written, codes)
    return comma.join('"' + t.replace('"', '""') + '"' if {*',"'} & {*t} else t for t in texts)


def flag(name: str, codes: Iterable[Code]) -> str:
    value = shlex.quote(typed(codes))
    return f"--{name}{'=' if value.startswith('-') else ' '}{value}"
