"""The columns that form tools add to an export, told by their names."""

import re

from hiddenpop.tables.names import Headers

# A tool's column for the status of a record, and a name that must stand beside one too plain.
_STATUS = {
    "odk": (r"(system_)?review_?state", ""),
    "odk_encryption": (r"status", r"key"),
    "kobo": (r"validation_status(_uid)?", ""),
    "surveycto": (r"review_status", ""),
    "survey_solutions": (r"interview_status", r"interview_(key|id)|has_errors|sssys_irnd"),
    "epi_info": (r"recstatus", r"globalrecordid|uniquekey|fkey"),
}
_REDCAP_BOX = r"(.+)___(\w+)|(.+) \(choice=(.*)\)"


def status_columns(header: Headers) -> dict[str, int]:
    return {
        tool: i
        for tool, (name, beside) in _STATUS.items()
        for i, key in enumerate(header.keys)
        if re.fullmatch(name, key)
        and (not beside or any(re.fullmatch(beside, other) for other in header.keys))
    }


def redcap_columns(header: Headers) -> dict[str, int]:
    """Where REDCap says which form and visit a row is for, in its raw and its labelled exports."""
    keys = {key.removeprefix("redcap_"): i for i, key in enumerate(header.keys)}
    roles = ("repeat_instrument", "repeat_instance", "event_name")
    return {role: keys[role] for role in roles if role in keys}


def redcap_boxes(header: Headers) -> dict[int, tuple[str, str]]:
    """REDCap's tick boxes, each with its question and its choice."""
    found = {i: re.fullmatch(_REDCAP_BOX, name) for i, name in enumerate(header.names)}
    return {i: (box[1] or box[3], box[2] or box[4]) for i, box in found.items() if box}


def is_redcap_form_end(name: str) -> bool:
    """A form's columns end with one that says whether it is complete."""
    return name.lower().endswith("_complete") or name == "Complete?"
