"""Errors that are told to the user in one line, without a traceback."""


class StudyError(Exception):
    """The study cannot go on."""

    exit_code = 1

    def __init__(self, place: str, problem: str, fix: str, line: int | None = None) -> None:
        super().__init__(place, problem, fix, line)
        self.place, self.problem, self.fix, self.line = place, problem, fix, line

    def __str__(self) -> str:
        place = self.place if self.line is None else f"{self.place}:{self.line}"
        return f"{place}: {self.problem}. Try: {self.fix}"


class InputError(StudyError):
    """Something that the user typed is wrong."""

    exit_code = 2
