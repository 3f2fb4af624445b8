"""What a reader is asked for, and how it chooses among columns and among tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hiddenpop.errors import InputError, some, suggest
from hiddenpop.tables.names import Headers, name_key


def redcap_columns(header: Headers) -> dict[str, int]:
    """Where REDCap says which form and visit a row is for, in its raw and its labelled exports."""
    keys = {name_key(name).removeprefix("redcap_"): i for i, name in enumerate(header.names)}
    roles = ("repeat_instrument", "repeat_instance", "event_name")
    return {role: keys[role] for role in roles if role in keys}


@dataclass(frozen=True)
class Request:
    names: Sequence[str]
    everything: bool
    sheet: str | None
    first: int | None

    def positions(self, header: Headers) -> list[int]:
        """The columns to return."""
        if self.everything:
            return list(range(len(header.names)))
        return sorted({i for name in self.names for i in header.matches(name)})

    def positions_to_read(self, header: Headers) -> list[int]:
        """Those to return, and those that tell which rows are data."""
        first = [i for i, name in enumerate(header.names) if name][:1]
        return sorted({*self.positions(header), *first, *redcap_columns(header).values()})

    def named(self, parts: Sequence[str]) -> list[str]:
        """The worksheets, data frames or archived files that `sheet` leaves to choose from."""
        if not parts:
            raise InputError("The file holds no table. Export the data again.")
        if self.sheet is None:
            return list(parts)
        if found := [parts[i] for i in Headers(parts).matches(self.sheet)]:
            return found
        if name_key(self.sheet).isdecimal() and 0 < int(name_key(self.sheet)) <= len(parts):
            return [parts[int(name_key(self.sheet)) - 1]]
        raise InputError(f"There is no sheet '{self.sheet}'. {suggest(self.sheet, parts)}")

    def choose(self, headers: Mapping[str, Headers]) -> str:
        """The table with most of the columns asked for, or else the widest."""
        found = {part: header.count(self.names) for part, header in headers.items()}
        best = [part for part in headers if found[part] == max(found.values())]
        if len(best) > 1 and found[best[0]]:
            raise InputError(
                f"Several tables in the file fit equally well: {some(best)}. "
                "Keep only one, or, for a survey, name it in the `sheet` column of `surveys`."
            )
        return max(best, key=lambda part: len(headers[part].names))
