"""Which encoding a text is in."""

from charset_normalizer import from_bytes

from hiddenpop.errors import InputError

# A table has too few words to tell close code pages apart: among all, São Paulo is "Săo Paulo".
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "cp1256"]


def encoding_of(sample: bytes) -> str:
    """Of the encodings that fit, UTF-8 comes first: by their words alone, ≥25 would be "â‰¥25"."""
    fitting = from_bytes(sample, cp_isolation=ENCODINGS)
    if not fitting:
        raise InputError(
            "The file is in no format or encoding that is read. Save it as UTF-8 text, or a table "
            "as Excel."
        )
    return min(fitting, key=lambda match: match.encoding != "utf_8").encoding
