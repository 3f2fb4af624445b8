"""Every result table, by name."""

from hiddenpop.disclosure.tables import ResultTable
from hiddenpop.steps import parts

TABLES: dict[str, ResultTable] = {
    name: table for module in parts("tables") for name, table in module.TABLES.items()
}
