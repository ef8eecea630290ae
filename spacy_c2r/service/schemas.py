"""The bodies, for the OpenAPI description alone. `formats.record` is what reads and writes them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..formats.record import FORMAT

Offset = Annotated[int, Field(ge=0)]
Confidence = Annotated[float, Field(ge=0, le=1)] | None


class Range(BaseModel):
    """Offsets count Unicode code points, and `end` is the first one outside."""

    start: Offset
    end: Offset


class Sentence(Range):
    ndp: Annotated[str | None, Field(description="The news content type")] = None
    confidence: Confidence = None


class Edu(Range):
    confidence: Confidence = None


class Node(BaseModel):
    """The EDUs from `start` up to `end`, with a new child at each of `splits`."""

    start: Offset
    end: Offset
    splits: list[int]
    nuclearity: str
    relation: str
    confidence: Confidence = None


class Record(BaseModel):
    """Only `text` is needed. Given sentences and EDUs are kept, and so are keys of your own."""

    model_config = ConfigDict(
        extra="allow", json_schema_extra={"examples": [{"text": "To save fuel, ships slowed."}]}
    )
    text: str
    id: Any = None
    format: Annotated[int, Field(ge=1, le=FORMAT)] | None = None
    sentences: list[Sentence] | None = None
    edus: list[Edu] | None = None
    nodes: list[Node] | None = None


class Excerpt(Range):
    text: str


class Chunk(Excerpt):
    section: Annotated[list[str], Field(description="The headings above, outermost first")]


class Chunks(BaseModel):
    id: Any
    chunks: list[Chunk]


class Summary(BaseModel):
    id: Any
    text: str
    spans: list[Range]


class Rows(BaseModel):
    """Each row has the keys that `c2r extract` writes for its kind."""

    id: Any
    rows: list[dict[str, Excerpt | str | bool | float | None]]


class Health(BaseModel):
    status: Literal["ok"]
    model: str
    version: str


class Error(BaseModel):
    error: str
