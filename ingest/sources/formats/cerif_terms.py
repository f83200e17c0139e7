"""The vocabularies of the OpenAIRE CERIF profile, by the local names of VIVO's classes."""

PROFILE = "https://www.openaire.eu/cerif-profile/"
COAR = "http://purl.org/coar/resource_type/"
FUNDING_TYPES = PROFILE + "vocab/OpenAIRE_Funding_Types"
ONLINE = "http://issn.org/vocabularies/Medium#Online"
PRINT = "http://issn.org/vocabularies/Medium#Print"
AWARD_NUMBER = "https://w3id.org/cerif/vocab/IdentifierTypes#ProjectReference"

# Each class's COAR resource types. An export writes the first.
PUBLICATION_TYPES = {
    "AcademicArticle": ("c_6501", "c_2df8fbb1", "c_beb9", "c_7bab", "c_3e5a"),
    "Review": ("c_dcae04bc", "c_efa0", "c_ba08"),
    "EditorialArticle": ("c_b239",),
    "Comment": ("c_545b",),
    "Erratum": ("c_7acd",),
    "Article": ("c_998f",),
    "Book": ("c_2f33",),
    "Chapter": ("c_3248",),
    "Proceedings": ("c_f744",),
    "ConferencePaper": ("c_5794", "c_18cp", "c_c94f"),
    "ConferencePoster": ("c_6670", "c_18co"),
    "Speech": ("c_8544", "R60J-J5BD"),
    "Thesis": ("c_46ec", "c_db06", "c_bdcc", "c_7a1f"),
    "Report": ("c_93fc", "c_18ws", "c_18gh", "c_18ww", "c_18wz", "c_18wq", "c_186u", "c_18op", "c_ba1f", "c_18hj"),
    "WorkingPaper": ("c_8042", "c_816b"),
    "Manual": ("c_71bd",),
    "ResearchProposal": ("c_baaf",),
    "Score": ("c_18cw",),
    "Letter": ("c_0857",),
    "Document": ("c_18cf",),
}
PRODUCT_TYPES = {
    "Dataset": ("c_ddb1",),
    "Video": ("c_12ce", "c_8a7e"),
    "Image": ("c_c513", "c_ecc8"),
    "Map": ("c_12cd", "c_12cc"),
    "AudioDocument": ("c_18cc",),
    "Webpage": ("c_7ad9",),
}
PERIODICAL_TYPES = {"Journal": ("c_0640", "c_2659"), "Magazine": ("c_2cd9",), "Newspaper": ("c_2fe3",)}
PATENT_TYPE = "c_15cd"

CLASS_OF = {
    COAR + code: name
    for name, codes in (PUBLICATION_TYPES | PRODUCT_TYPES | PERIODICAL_TYPES).items()
    for code in codes
}
