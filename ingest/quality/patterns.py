"""A site's regular expressions, as DuckDB's RE2 must be given them."""

import re

# Marks are part of a word, since many scripts write their vowels so. RE2 cannot negate a list inside a class.
_CATEGORIES = {r"\w": r"\pL\pM\pN\p{Pc}", r"\W": r"\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC"}
_ESCAPE = r"\\."
_QUOTATION = r"\\Q.*?(?:\\E|\Z)"
_CLASS = rf"\[\^?+\]?+(?:\[:\^?[a-z]+:\]|{_ESCAPE}|[^\]\\])*+\]"


def for_any_script(pattern: str) -> str:
    r"""The pattern with `\w` and `\W` widened, since RE2 knows them only for ASCII."""

    def widened(found: re.Match[str]) -> str:
        piece = found[0]
        if piece.startswith("["):
            return re.sub(_ESCAPE, lambda escape: _CATEGORIES.get(escape[0], escape[0]), piece)
        return f"[{_CATEGORIES[piece]}]" if piece in _CATEGORIES else piece

    return re.sub(f"{_QUOTATION}|{_ESCAPE}|{_CLASS}", widened, pattern, flags=re.DOTALL)
