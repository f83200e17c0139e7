"""What all tables of `ingest.toml` have in common."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

Texts = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)
