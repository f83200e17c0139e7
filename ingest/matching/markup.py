"""Removes what exports leave of HTML in titles and names."""

import html

from ingest.pipeline.tables import Tables

MARKUP = r"&#?\w+;|</?[a-zA-Z][^<>]*>"
TAG = r"</?(?i:i|b|u|em|strong|su[bp]|inf|scp?|span|italic|bold|p|br|mml:\w+)( [^<>]*)?/?>"


def strip_markup(db: Tables, table: str, *columns: str) -> None:
    """Decodes entities and drops formatting tags in text columns of a scratch table."""
    for column in columns:
        marked = db.column(f"select distinct {column} from {table} where regexp_matches({column}, '{MARKUP}')")
        if marked:
            # Twice, because feeds often escape text that was escaped already.
            plain = ((text, html.unescape(html.unescape(text))) for text in marked)
            db.load("m_plain", "marked varchar, plain varchar", plain)
            db.run(f"""update {table} set {column} = regexp_replace(plain, '{TAG}', '', 'g')
                from m_plain where {column} = marked""")
