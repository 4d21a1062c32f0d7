"""The Python class of LIGGGHTS, for programs that were written for it.

    from scree.liggghts import liggghts

`python -m scree.liggghts PROGRAM.py` runs a program that says `from liggghts import liggghts`.
"""
from scree.liggghts.wrapper import liggghts

__all__ = ["liggghts"]
