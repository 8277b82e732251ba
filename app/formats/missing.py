"""What people write for a thing that is missing, which depends on the thing."""

_ANYWHERE = frozenset({"NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "?", "."})
_WORDS = ("na", "n/a", "#n/a", "n.a.", "<na>", "nan", "null", "none", "nd", "n.d.", "missing")
_FAILURES = ("nocall", "no call", "failed")
_ERRORS = ("#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?", "#NULL!", "Undetermined")

# For a value in a table, where -9 is a number.
NO_VALUE = (
    _ANYWHERE
    | {"", "-", "--", "---", "–", "—", "NoCall", *_ERRORS}
    | {spell(word) for word in _WORDS + _FAILURES for spell in (str.lower, str.upper, str.title)}
)
# For a word of a genotype format, put in upper case. A dash may be a deletion.
NO_GENOTYPE = frozenset(map(str.upper, _ANYWHERE)) | {"-9"}
# For a label, where "None", "ND" and "failed" may be classes.
UNKNOWN_MARKS = _ANYWHERE | {"", "-", "-9", "NULL", "unknown", "Unknown", "UNKNOWN"}
