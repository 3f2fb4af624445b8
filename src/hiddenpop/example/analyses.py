"""Not yet written."""

from hiddenpop.example.part import Part


def part() -> Part:
    return Part()
