"""How hiddenpop hears of what Snakemake does. Snakemake finds a logger by its package's name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent


@dataclass
class Heard:
    """Events come on another thread, so this is whole only once Snakemake has ended."""

    is_real: bool = False
    """False for --dry-run, --summary and the other options that run no job."""
    failed_logs: list[str] = field(default_factory=list)
    on_progress: Callable[[int, int], None] = field(default=lambda done, total: None)


heard = Heard()


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = has_formatter = needs_rulegraph = False
    # So that --quiet hides no event.
    has_filter = True

    def emit(self, record: LogRecord) -> None:
        told = vars(record)
        match told.get("event"):
            case LogEvent.WORKFLOW_STARTED:
                heard.is_real = not self.common_settings.dryrun
            case LogEvent.PROGRESS:
                heard.on_progress(told["done"], told["total"])
            case LogEvent.JOB_ERROR:
                heard.failed_logs += told["log"]
