"""Makes a change to the suppression list take effect at once, by replaying the last night."""

from ingest.errors import IngestError
from ingest.night.nightly import Options, run_night
from ingest.pipeline.progress import Progress
from ingest.production.mirror import Mirror
from ingest.review.files import withdraw_files
from ingest.site.folders import Folders


def replay_for_suppressions(folders: Folders, progress: Progress, wait: bool) -> None:
    """With `wait`, it waits for a night or an apply that is running."""
    withdraw_files(folders)
    with folders.locked(wait=wait):
        if not folders.is_overtaken():  # another command has seen to it meanwhile
            return
        try:
            run_night(folders, Options(replay=True), progress)
        except IngestError:
            # A suppression must not wait for a production that is down, or for a dump that is whole.
            if not Mirror(folders.cache, folders.night().number).notes:
                raise
            run_night(folders, Options(replay=True, offline=True), progress)
