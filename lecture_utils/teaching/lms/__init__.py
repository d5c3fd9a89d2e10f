"""What an LMS gives and takes: whose file is this, its gradebook, and the way back for feedback.

To add an LMS, write a module like `moodle.py` and name it in `systems.py`.
"""

from lecture_utils.teaching.lms.choosing import Submission, choose_notebook
from lecture_utils.teaching.lms.download import NOTEBOOK_SUFFIX, Entry, open_download
from lecture_utils.teaching.lms.exports import Export
from lecture_utils.teaching.lms.feedback_zip import Feedback, write_feedback_zip
from lecture_utils.teaching.lms.people import Person
from lecture_utils.teaching.lms.sent import Sent
from lecture_utils.teaching.lms.systems import read_export
from lecture_utils.teaching.lms.upload import Upload, changes_in, fill_upload
from lecture_utils.teaching.lms.whose_work import Enrolment, open_class

__all__ = [
    "NOTEBOOK_SUFFIX",
    "Enrolment",
    "Entry",
    "Export",
    "Feedback",
    "Person",
    "Sent",
    "Submission",
    "Upload",
    "changes_in",
    "choose_notebook",
    "fill_upload",
    "open_class",
    "open_download",
    "read_export",
    "write_feedback_zip",
]
