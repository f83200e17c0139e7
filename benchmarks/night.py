"""Times whole nights on an invented university, beside the same night built from separate tools.

It needs ../shared. The stock night runs only with --morph-python, the Python of an environment that has Morph-KGC.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import COMMAND, measure
from university import University

SMALL = 700  # works, which with their staff and positions make about 1,000 records


def small_work(folder: Path, seed: int) -> None:
    site = University(folder, SMALL, seed)
    for number, name in enumerate(["first night", "night after the first load", "ordinary night"]):
        site.write_feeds(min(number, 1))
        site.night(f"1,000 records, {name}")
        site.load_pending()
    for arguments in (["--help"], ["-C", folder, "status"]):
        seconds = statistics.median(measure([COMMAND, *arguments]).seconds for _ in range(9))
        print(f"{arguments[-1]}: {seconds:.2f} s")


def usual_nights(site: University) -> dict[str, float]:
    seconds = {"first night": site.night("first night").seconds}
    print("  author links: precision {:.4f}, recall {:.4f}".format(*site.score_author_links()))
    seconds["writing"] = time_writing(site)
    site.load_pending()
    site.night("night after the first load")
    for name in ("first ordinary night", "ordinary night"):
        site.write_feeds(1)
        seconds[name] = site.night(name).seconds
        site.load_pending()
    site.night("night that finds them loaded")
    site.write_feeds()
    site.load_pending()
    seconds["nothing changed"] = site.night("night with nothing changed").seconds
    return seconds


def time_writing(site: University) -> float:
    out = site.folder / "written.nt"
    cost = measure([sys.executable, Path(__file__).with_name("writing.py"), site.folder, out])
    out.unlink()
    print(f"records to N-Triples: {cost.seconds:.1f} s, {cost.peak_gb:.1f} GB", flush=True)
    return cost.seconds


def compare(ours: dict[str, float], stock: dict[str, float]) -> None:
    print("stock night:", ", ".join(f"{stage} {seconds}" for stage, seconds in stock.items()))
    print(f"  an ordinary night is {stock['total'] / ours['ordinary night']:.1f} times as fast")
    print(f"  a night with nothing changed is {stock['total'] / ours['nothing changed']:.1f} times as fast")
    print(f"  a first night takes {ours['first night'] / stock['total']:.2f} stock nights")
    print(f"  records to N-Triples is {stock['map'] / ours['writing']:.1f} times as fast as Morph-KGC", flush=True)


def further_nights(site: University, nights: int, name: str) -> None:
    for _ in range(nights):
        site.write_feeds(1)
        site.night(f"{name}, day {site.day}")
        site.load_pending()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--memory", help="the setting of that name, such as 6GB")
    parser.add_argument("--morph-python")
    parser.add_argument("--nights", type=int, default=0, help="go on for so many, then compare with an empty cache")
    parser.add_argument("--embedded", action="store_true", help="go on with the embedded store as production")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small_work(Path(scratch, "small"), given.seed)
        site = University(Path(scratch, "university"), given.works, given.seed)
        site.write_feeds()
        if given.memory:
            site.set_memory(given.memory)
        ours = usual_nights(site)
        if given.morph_python:
            compare(ours, site.stock_night(given.morph_python))
        if given.nights:
            further_nights(site, given.nights, "ordinary night")
            site.write_feeds(1)
            if not site.equals_empty_cache():
                sys.exit("The pending files differ from those of an empty cache.")
            print("the pending files are the same", flush=True)
            site.load_pending()
        if given.embedded:
            site.move_to_embedded_store()
            site.night("night that fills the embedded store")
            further_nights(site, 3, "embedded store")


if __name__ == "__main__":
    main()
