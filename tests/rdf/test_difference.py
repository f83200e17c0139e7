import random

import pytest

from ingest.errors import IngestError, InputError
from ingest.rdf.difference import MACROS, diff_files

XSD = "http://www.w3.org/2001/XMLSchema#"


@pytest.fixture
def diff(tmp_path):
    def added_and_retracted(old, new, suffix=".nq"):
        files = [tmp_path / f"old{suffix}", tmp_path / f"new{suffix}"]
        for path, lines in zip(files, (old, new), strict=True):
            path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        counts = diff_files(*files, tmp_path / "out")
        written = [(tmp_path / "out" / name).read_text("utf-8").split("\n")[:-1] for name in ("add.nt", "retract.nt")]
        assert counts == tuple(map(len, written))
        return tuple(written)

    return added_and_retracted


def about(subject, value):
    """A statement; `2^int` is short for a typed literal."""
    text, _, datatype = value.partition("^")
    return f'<e:{subject}> <e:p> "{text}"^^<{XSD}{datatype}> .' if datatype else f"<e:{subject}> <e:p> {value} ."


SAME = [
    ("02^int", "2^integer"),
    ("+2^nonNegativeInteger", "2^long"),
    ("-0^int", "0^unsignedByte"),
    ("1.50^decimal", "01.5^decimal"),
    ("100.0^decimal", "100^decimal"),
    (".5^decimal", "0.50^decimal"),
    ("-0.0^decimal", "0^decimal"),
    ("1e2^double", "100.0^double"),
    ("1^boolean", "true^boolean"),
    ("2020-01-01T00:00:00.000^dateTime", "2020-01-01T00:00:00^dateTime"),
    ("2020-01-01T00:00:00.50Z^dateTime", "2019-12-31T19:00:00.5-05:00^dateTime"),
    ("2019-12-31T24:00:00^dateTime", "2020-01-01T00:00:00^dateTime"),
    ('"x"@en-US', '"x"@en-us'),
    ("x^string", '"x"'),
    (r'"\u00E9\t"', '"é\t"'),
    ("<e:o> <e:g>", "<e:o>"),
]
DIFFERENT = [
    ("10^int", "1^int"),
    ("-1^int", "1^int"),
    ("1.05^decimal", "1.5^decimal"),
    ("1.5^int", "1.50^int"),
    ("1" * 50 + "^integer", "1" * 49 + "2^integer"),
    ("2^int", '"2"'),
    ("0^boolean", "true^boolean"),
    ("2020-01-01T00:00:00Z^dateTime", "2020-01-01T00:00:00^dateTime"),
    ("2020-01-01T00:00:00.1234567^dateTime", "2020-01-01T00:00:00.1234568^dateTime"),
    ("2020-13-01T00:00:00^dateTime", "2020-14-01T00:00:00^dateTime"),
    ('"x"@en', '"X"@en'),
    ('"x"@en', '"x"'),
    ('"e:o"', "<e:o>"),
    ('"a\x01,\\"b"', '"a\\n"'),
]


def sides(pairs):
    return [[about(n, pair[side]) for n, pair in enumerate(pairs)] for side in (0, 1)]


def test_spellings_of_one_value_do_not_differ(diff):
    assert diff(*sides(SAME)) == ([], [])


def test_different_values_differ(diff):
    old, new = sides(DIFFERENT)
    assert diff(old, new) == (sorted(new), sorted(old))


def test_every_old_spelling_is_retracted_and_one_new_one_added(diff):
    old = [about("s", "02^int"), about("s", "2^integer")]
    assert diff(old * 2, [about("s", "3^int"), about("s", "3^long")]) == ([about("s", "3^int")], old)


@pytest.mark.parametrize("kept", ['<e:s> <e:p> "x"@EN <e:g> .', r'<e:\u0073> <e:p> "x"@en .', ' <e:s>\t<e:p> "x"@en.'])
def test_a_value_that_an_unchanged_line_still_states_does_not_differ(diff, kept):
    plain = '<e:s> <e:p> "x"@en .'
    assert diff([kept, plain], [kept]) == diff([kept], [kept, plain]) == diff([kept, plain], [plain]) == ([], [])


def test_blank_nodes_are_known_by_their_surroundings(diff):
    old = ["<e:a> <e:p> _:x .", "_:x <e:p> _:y .", '_:y <e:p> "1" .', "<e:b> <e:p> _:z .", '_:z <e:p> "2" .']
    relabelled = [line.replace("_:x", "_:w").replace("_:z", "_:x") for line in old]
    assert diff(old, relabelled) == ([], [])
    changed = [line.replace('"2"', '"3"') for line in relabelled]
    assert diff(old, changed) == (sorted(changed[3:]), sorted(old[3:]))


def test_the_order_of_a_list_counts(diff):
    old = ["<e:a> <e:p> (1 1 1 2 1 1), [] ."]
    assert diff(old, old, ".ttl") == ([], [])
    added, retracted = diff(old, ["<e:a> <e:p> [], (1 1 2 1 1 1) ."], ".ttl")
    assert len(added) == len(retracted) == 13


def test_a_sloppy_iri_is_written_with_escapes(diff):
    assert diff(["<e:a b> <e:p> <e:é|> ."], []) == ([], [r"<e:a\u0020b> <e:p> <e:é\u007C> ."])


def test_a_bad_line_is_refused_even_if_both_files_have_it(diff):
    lines = [about("s", "<e:o>"), "<e:s> <e:p> <e:"]
    with pytest.raises(InputError, match=r"new\.nq, line 2"):
        diff(lines[:1], lines)
    with pytest.raises(InputError, match=r"old\.nq, line 2"):
        diff(lines, lines)


def test_an_output_folder_that_cannot_be_made(diff, tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(IngestError, match="cannot be written"):
        diff([], [])


def test_random_files_differ_as_sets_do(diff):
    choose = random.Random(1)
    lines = [about(choose.randrange(900), f'"{choose.randrange(9)}"') for _ in range(3000)]
    old, new = choose.sample(lines, 2900), choose.sample(lines, 2900)
    assert diff(old, new) == (sorted(set(new) - set(old)), sorted(set(old) - set(new)))


def test_no_two_changed_characters_cancel_in_a_fingerprint(db):
    db.run(MACROS)
    lines = """select distinct
        repeat('a', i) || chr(x::int) || repeat('a', j - i - 1) || chr(y::int) || repeat('a', 24 - j) as line
        from range(24) a(i), range(24) b(j), range(48, 80) c(x), range(48, 80) d(y) where i < j"""
    assert db.value(f"select count(*) - count(distinct fingerprint(line)) from ({lines})") == 0
