"""The error that a calibration reports to its user."""


class CalibrationError(Exception):
    """A fault in a study, its scripts or its folder. The message is complete without a traceback."""
