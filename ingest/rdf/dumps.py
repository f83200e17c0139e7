"""Reads an RDF file into a table of statements, with every term exactly as the file has it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import RdfFormat

from ingest.blocks import blocks, is_gzipped
from ingest.errors import InputError
from ingest.pipeline.tables import Tables
from ingest.rdf.ntriples import lines_of, parse_lines
from ingest.rdf.syntaxes import as_nquads, write_blocks

SYNTAXES = {
    ".nt": RdfFormat.N_QUADS,
    ".nq": RdfFormat.N_QUADS,
    ".ttl": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,  # VIVO's .n3 files are Turtle
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
}


def read_rdf(db: Tables, path: Path, into: str) -> None:
    """Makes the table `into(g, s, p, o)`, in which g is '' for the default graph and statements may repeat.

    The file's name tells its syntax. Terms are spelled as macros.sql describes, without ^^xsd:string.
    """
    with statement_lines(path) as lines:
        parse_lines(db, lines_of(lines), into, path)


@contextmanager
def statement_lines(path: Path) -> Iterator[Path]:
    """The file as unpacked N-Triples or N-Quads: itself, or a temporary copy."""
    syntax = SYNTAXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if syntax is None:
        raise InputError(f"{path}: the name does not tell the RDF syntax. End it in one of {', '.join(SYNTAXES)}.")
    with TemporaryDirectory(prefix="vivo-ingest-") as folder:
        if syntax != RdfFormat.N_QUADS:
            yield as_nquads(path, syntax, Path(folder))
        elif is_gzipped(path):  # DuckDB takes a cut-off gzip file for a whole one
            write_blocks(unpacked := Path(folder) / "unpacked", blocks(path))
            yield unpacked
        else:
            yield path


def conventional_tags(db: Tables, table: str) -> None:
    """Gives the language tags in column `o` the case that BCP 47 recommends, which an Oxigraph store does not keep."""
    tagged = """is_literal(o) and not ends_with(o, '"') and not ends_with(o, '>')"""
    for suffix in db.column(f"select distinct literal_suffix(o) from {table} where {tagged}"):
        if (conventional := "@" + _conventional(suffix[1:])) != suffix:
            db.run(
                f"update {table} set o = left(o, -{len(suffix)}) || $new where {tagged} and ends_with(o, $old)",
                new=conventional,
                old='"' + suffix,
            )


def _conventional(tag: str) -> str:
    """Regions in capitals and scripts capitalised, up to the first one-letter subtag, which begins an extension."""
    main, *extension = re.split(r"((?:^|-)\w-.*)", tag.lower())
    language, *subtags = main.split("-")
    cased = [part.upper() if len(part) == 2 else part.capitalize() if len(part) == 4 else part for part in subtags]
    return "-".join([language, *cased]) + "".join(extension)
