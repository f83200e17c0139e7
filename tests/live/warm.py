"""What every command would spend its first second on. The process that commands are forked from does it once."""

import gc

import filelock  # noqa: F401
import pytest  # noqa: F401  a forked process imports its parent's main script
import splink  # noqa: F401

from ingest.model.shapes.compile import load_shapes

load_shapes()
gc.freeze()
