"""How well a header fits each role, from the names that review exports use."""

import re
import unicodedata
from functools import lru_cache

# Best first. A header is compared without its case, accents, spaces and punctuation.
_KNOWN = {
    "text": """reviewtext reviewbody reviewcontent reviewstext text body content review comment comments reviewcomment
        reviewcomments customerreview feedback reviews sentence verbatim message commentaire commentaires avis texte
        kommentar bewertungstext rezension comentario comentarios resena opinion texto recensione testo anmeldelse
        tekst description notes""",
    "title": """reviewtitle reviewheadline reviewstitle title headline summary reviewsummary subject heading titre
        titel titulo titolo uberschrift""",
    "rating": """starrating reviewstars reviewrating rating ratings stars overall overallrating score reviewscore star
        rate note bewertung sterne etoiles puntuacion valoracion calificacion estrellas nota voto grade label
        sentiment polarity class""",
    "date": """reviewdate reviewsubmitdateandtime reviewcreatedutc reviewcreated unixreviewtime reviewtime date datetime
        createdat createddate datecreated created createtime at timestamp time submittedat publishedat published posted
        datum fecha data dato month updatedat updated""",
    "product": """producttitle productname product producthandle parentasin asin productid sku itemname item itemid
        businessname business businessid packagename appname app enterprise company bank hotelname hotel restaurantname
        restaurant appid produit produkt producto prodotto brand listingid clothingid""",
    "review_id": "reviewid reviewsid reviewuuid commentid",
    "version": "appversion appversionname version reviewcreatedversion",
    "country": "country territory marketplace",
}
_RANKED = {
    role: {name: 1 - 0.3 * rank / len(names.split()) for rank, name in enumerate(names.split())}
    for role, names in _KNOWN.items()
}
# A header that is not known may still hold one of these words.
_HINTS = {
    "text": {"text", "body", "content", "review", "comment", "comments", "feedback"},
    "title": {"title", "headline", "summary"},
    "rating": {"rating", "stars", "star", "score"},
    "date": {"date", "time", "timestamp", "created", "submitted", "published"},
    "product": {"product", "sku", "asin"},
}
# ... unless it is about someone's reply, a person, or a measure of the review.
_ELSEWHERE = re.compile(
    r"\b(reply|replied|response|developer|reviewer|author|user|username|email|mail|ip|phone|birth|url|link|image"
    r"|count|length|number|total|average|helpful|votes|version|language|type|category|price|plaudit)\b"
)
_NOT_FOR = {
    "text": {"id", "name", "title", "product", "date", "time", "place", "rating", "score", "status", "source"},
    "title": {"product", "item", "app", "book", "movie", "job"},
    "product": {"review", "rating", "description", "comment", "feedback"},
}
HINTED = 0.5


def header_words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return re.findall(r"[^\W_]+", plain.casefold())


def squeezed(header: str) -> str:
    return "".join(header_words(header))


@lru_cache(maxsize=4096)
def name_fit(header: str, role: str) -> float:
    """From 0 for no likeness, through HINTED, to 1 for the best known name."""
    words = header_words(header)
    if known := _RANKED[role].get("".join(words)):
        return known
    if len(words) > 5 or _ELSEWHERE.search(" ".join(words)) or _NOT_FOR.get(role, set()).intersection(words):
        return 0.0
    return HINTED if _HINTS.get(role, set()).intersection(words) else 0.0
