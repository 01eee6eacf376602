"""How well a header fits each role, from the names that review exports use."""

import re
import unicodedata
from functools import lru_cache

from plaudit.tables.rows import MAIN_ROLES

# Best first. A header is compared without its case, accents, spaces and punctuation.
_KNOWN = {
    "text": """reviewtext reviewbody reviewcontent reviewstext text body content review comment comments reviewcomment
        reviewcomments customerreview feedback reviews sentence verbatim message commentaire commentaires avis texte
        kommentar bewertungstext rezension comentario comentarios resena opinion texto recensione testo anmeldelse
        tekst description notes""",
    "title": """reviewtitle reviewheadline reviewheader reviewstitle title headline summary reviewsummary subject
        heading header titre titel titulo titolo uberschrift""",
    "rating": """starrating reviewstars reviewrating customerrating userrating reviewerscore rating ratings stars
        overall overallrating score reviewscore star rate note bewertung sterne etoiles puntuacion valoracion
        calificacion estrellas nota voto grade label sentiment polarity class""",
    "date": """reviewdate reviewsubmitdateandtime reviewcreatedutc reviewcreated unixreviewtime reviewtime
        submissiontime date datetime createdat createddate datecreated created createtime at timestamp time submittedat
        publishedat published posted datum fecha data dato month quarter updatedat updated""",
    "product": """producttitle productname product producthandle parentasin asin productid sku itemname item itemid
        businessname business businessid packagename appname app enterprise company bank hotelname hotel restaurantname
        restaurant appid produit produkt producto prodotto brand listingid clothingid parentname parenttitle""",
    "review_id": "reviewid reviewsid reviewuuid commentid recommendationid",
    "version": "appversion appversionname versionname version reviewcreatedversion appversioncode",
    "country": "country reviewercountry usercountry authorcountry countrycode territory storefront marketplace",
    "writer": """reviewerid userid authorid customerid username reviewername authorname author reviewer user nickname
        reviewernickname usernickname reviewusername profilename customername customer displayname name""",
}
_RANKED = {
    role: {name: 1 - 0.3 * rank / len(names.split()) for rank, name in enumerate(names.split())}
    for role, names in _KNOWN.items()
}
_PLACES = "hotel|restaurant|place|store|shop|business|property|airline|app|game|course|movie|book|listing|location"
# A header that is not known may still hold one of these words, but none of the second kind.
_HINTS = {
    "text": (
        "text|body|content|review|comments?|feedback|snippet",
        "id|name|title|header|product|date|time|place|rating|score|status|source",
    ),
    "title": ("title|headline|header|heading|summary", f"product|item|job|{_PLACES}"),
    "rating": ("rating|stars?|score|nps|bubbles?", "helpful\\w*|useful\\w*|votes?|weighted|relevance|confidence"),
    "date": (
        "date|time|timestamp|created|submitted|published|posted|written|reviewed|when|modified|updated",
        "(retriev|scrap|crawl|collect|export|extract|fetch|download|import)\\w*",
    ),
    "product": (
        f"product|sku|asin|^({_PLACES}|model|branch|venue)( (name|title|id))?$",
        "review|rating|description|comment|feedback",
    ),
    "review_id": ("^(id|uuid)$", "$^"),
    "version": ("^(?!os|android|api|ios).*version", "device|schema"),
    "country": ("country", "$^"),
    "writer": ("^(author|reviewer|user|customer|consumer|writer) (\\w+ )?(name|id|steamid)$", "$^"),
}
# About someone's reply, a person, or a measure of the review.
_ELSEWHERE = """reply|replies|replied|responses?|developer|owner|seller|reviewer|author|user|username|email|mail|ip
    |phone|birth|url|link|image|count|length|number|no|total|average|avg|helpful|votes|version|language|type|category
    |price|plaudit|parent"""
# Dates that are near a review's own, and serve if it has none.
_OTHER_DATES = "modified|updated?|edited|moderat\\w+|last|end|order|purchased?|stay|visit|experience|travel|joined"
_QUESTION = "rate|rating|likely|satisfied|satisfaction|recommend\\w*|voted up|thumb"
HINTED = 0.5


@lru_cache(maxsize=256)
def header_words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return re.findall(r"[^\W_]+", plain.casefold())


def squeezed(header: str) -> str:
    return "".join(header_words(header))


def holds(header: str, words: str) -> bool:
    return bool(re.search(rf"\b(?:{words})\b".replace("\n    ", ""), " ".join(header_words(header))))


@lru_cache(maxsize=4096)
def name_fit(header: str, role: str) -> float:
    """From 0 for no likeness, through HINTED, to 1 for the best known name."""
    # What feeds and APIs wrap around a value says nothing of it.
    header = re.sub(r"^im:|^comments\.userComment\.|\.(label|value|seconds|\$t)$", "", header)
    if known := _RANKED[role].get(squeezed(header)):
        return known
    hints, others = _HINTS[role]
    if holds(header, others):
        return 0.0
    is_long, is_elsewhere = len(header_words(header)) > 5, role in MAIN_ROLES and holds(header, _ELSEWHERE)
    if holds(header, hints) and not is_long and not is_elsewhere:
        return 0.3 if role == "date" and holds(header, _OTHER_DATES) else HINTED
    return 0.4 if role == "rating" and holds(header, _QUESTION) and (is_long or not is_elsewhere) else 0.0
