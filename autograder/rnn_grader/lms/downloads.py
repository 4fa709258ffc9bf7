"""Which LMS a download is from."""

from rnn_grader.lms import plain
from rnn_grader.lms.system import Download, Lms, known_systems
from rnn_grader.lms.upload import Upload


def recognise(download: Download) -> tuple[Lms, list[Upload]]:
    """Return a download's LMS, and its files less the LMS's own.

    A file whose name does not fit that LMS is read as in a plain folder: the instructor may have
    added it.
    """
    readings = {lms: lms.uploads(download) for lms in known_systems().values()}
    simple = plain.uploads(download)
    matching = download.directory.matching
    by_id = {each.path for each in simple if matching(each.who)}

    def fit(lms: Lms) -> float:
        uploads = readings[lms]
        if not lms.loose:
            return len(uploads)
        # Such a form also fits 0012345/hw_5_2_final.ipynb.
        known = all(each.who.id or matching(each.who) for each in uploads)
        return len(uploads) / 2.01 * (known or by_id.isdisjoint(each.path for each in uploads))

    lms = max(readings, key=fit)
    own = {
        member.path
        for member in download.members
        if any(each.is_own_file(member, download) for each in readings)
    }
    lms, uploads = (lms, readings[lms]) if fit(lms) else (Lms(), [])
    taken = own | {upload.path for upload in uploads}
    return lms, uploads + [each for each in simple if each.path not in taken]
