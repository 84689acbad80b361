"""Python functions over words as circuits. These operations take integers too, so one function serves for both."""

from limen.programs.operations import concat, lookup, popcount, rotate_left, rotate_right, sort
from limen.programs.word import select

__all__ = ["concat", "lookup", "popcount", "rotate_left", "rotate_right", "select", "sort"]
