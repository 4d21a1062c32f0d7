"""What a simulation raises."""


class SimulationError(RuntimeError):
    """A failure of a command or a run, with the message that the `scree` program would print.

    If a command failed, `file` and `line` say where it stands. Otherwise they are None.
    """

    file: str | None = None
    line: int | None = None
