"""Problems that name their file once, although a survey's files are read within one another."""

from collections.abc import Iterator
from contextlib import contextmanager

from hiddenpop.errors import InputError, Problems


class FileProblem(InputError):
    """A problem that already names its file."""


@contextmanager
def in_file(file: str) -> Iterator[None]:
    """Lead the block's problems by a file's name, unless an inner block has."""
    try:
        yield
    except FileProblem:
        raise
    except InputError as error:
        raise FileProblem(*error.at(file)) from None


class FileProblems(Problems):
    """Gathers problems, each led by the name of its file."""

    @contextmanager
    def gather(self, where: str = "") -> Iterator[None]:
        with super().gather(), in_file(where):
            yield

    def raise_any(self) -> None:
        if self:
            raise FileProblem(*dict.fromkeys(self))
