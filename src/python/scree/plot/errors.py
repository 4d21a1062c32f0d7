"""The error that `plot` reports to its user without a traceback."""


class PlotError(Exception):
    pass
