"""The VIVO class for each word that catalogues and reference managers use for a type of work."""

import re
from functools import lru_cache

GENERAL = "Document"
# Where a record has several labels, the class that comes first here wins.
_LABELS = {
    "Erratum": "erratum correction corrigendum retraction correctionaddition",
    "WorkingPaper": "preprint workingpaper",
    "Review": "review reviewarticle bookreview shortsurvey filmreview peerreview",
    "EditorialArticle": "editorial editorialmaterial",
    "Abstract": "abst meetingabstract conferenceabstract",
    "Chapter": "chap echap chapter bookchapter bookpart booksection inbook incollection referenceentry inreference "
    "encyc dict",
    "AcademicArticle": "jour ejour jfull inpr article journalarticle articleinpress datapaper letter note",
    "ConferencePoster": "poster conferenceposter",
    "ConferencePaper": "cpaper conf conference conferencepaper conferenceobject conferenceitem proceedingsarticle "
    "proceedingspaper inproceedings",
    "Proceedings": "proceedings conferenceproceeding conferenceproceedings conferencereview mvproceedings",
    "EditedBook": "edbook editedbook",
    "Book": "book ebook monograph referencebook bookset mvbook",
    "Thesis": "thes thesis dissertation phdthesis mastersthesis masterthesis doctoralthesis bachelorthesis",
    "Report": "rprt govdoc report techreport technicalreport researchreport",
    "Patent": "pat patent",
    "Dataset": "data dataset",
    "Database": "dbase aggr database",
    "Standard": "stand standard",
    "Manual": "manual technicaldocumentation",
    "Manuscript": "manscpt unpb manuscript unpublished",
    "Article": "mgzn news newsitem contributiontoperiodical biographicalitem",
    "Issue": "journalissue",
    "BlogPosting": "blog blogpost",
    "Webpage": "elec web online electronic www webpage",
    "Slideshow": "slide presentation",
    "Speech": "lecture",
    "Score": "music musicalscore",
    "Video": "video movingimage",
    "Film": "mpct film",
    "AudioVisualDocument": "advs audiovisual",
    "AudioDocument": "sound audio",
    "Map": "map",
    "Image": "figure image stillimage photograph",
}
_CLASS_OF = {label: name for name, labels in _LABELS.items() for label in labels.split()}


@lru_cache(maxsize=1000)
def work_type(*labels: str | None) -> str | None:
    """A label may be a list such as "Article; Book Chapter", or an address that ends in the word."""
    words = (word.rpartition("/")[2].lower() for label in labels if label for word in label.split(";"))
    classes = {_CLASS_OF.get(re.sub("[^a-z]", "", word)) for word in words}
    return next((name for name in _LABELS if name in classes), None)
