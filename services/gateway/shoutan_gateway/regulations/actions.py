"""What an organiser does with regulations."""

import re
from typing import Annotated, Self
from uuid import UUID

from fastapi import UploadFile
from pydantic import BaseModel, Field, model_validator

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.messages import Text
from shoutan_common.messages.documents import MAX_DOCUMENT_FILES, MAX_RULEBOOK_CHARACTERS, ImportTournament
from shoutan_common.messages.imports import check_upload_size
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import Import
from shoutan_gateway.imports.uploads import store_file
from shoutan_gateway.regulations.views import get_draft
from shoutan_tournament.changes import begin_change
from shoutan_tournament.drafts import Finding, Place, apply
from shoutan_tournament.rules.spelling import group_key

RulebookText = Annotated[Text, Field(min_length=1, max_length=MAX_RULEBOOK_CHARACTERS)]
LINK = re.compile(r"https?://\S+", re.IGNORECASE)


class Pasted(BaseModel):
    url: Annotated[Text, Field(max_length=2_000)] | None = None
    text: RulebookText | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if bool(self.url) == bool(self.text):
            raise ValueError("链接（url）和正文（text）请填一个")
        return self


class Choice(BaseModel):
    group: Text | None = Field(default=None, max_length=50)
    field: Text = Field(max_length=50)

    @property
    def place(self) -> Place:
        return self.group and group_key(self.group), self.field


async def import_pasted(runtime: Runtime, pasted: Pasted) -> UUID:
    """A link may come in either box, or inside the sentence that an app's 分享 wraps it in."""
    link = LINK.search(pasted.url) if pasted.url else LINK.fullmatch(pasted.text or "")
    if link:
        return await _start(runtime, ImportTournament(url=link[0]), link[0])
    if pasted.url:
        raise InvalidInput("链接要以 http:// 或 https:// 开头。")
    return await _start(runtime, ImportTournament(text=pasted.text), "粘贴的规程")


async def import_files(runtime: Runtime, files: list[UploadFile]) -> UUID:
    if len(files) > MAX_DOCUMENT_FILES:
        raise TooLarge(f"一次最多 {MAX_DOCUMENT_FILES} 个文件。")
    for file in files:  # Before any is stored.
        check_upload_size(file.filename or "", file.size or 0)
    attachments = [await store_file(runtime, file) for file in files]
    return await _start(runtime, ImportTournament(files=attachments), attachments[0].filename)


async def _start(runtime: Runtime, job: ImportTournament, name: str) -> UUID:
    async with runtime.db.transaction() as tx:
        await tx.add(Import(id=job.id, kind="tournament", filename=name[:255]))
        await runtime.send(tx, job)
    return job.id


async def adopt(runtime: Runtime, tournament_id: UUID, choices: list[Choice] | None) -> None:
    """Write values that were read, but not written, to the tournament: the chosen ones, or all."""
    async with runtime.db.transaction() as tx:
        await begin_change(tx, tournament_id)
        findings = map(Finding.model_validate, (await get_draft(tx, tournament_id)).findings)
        read = {each.place: each for each in findings if each.value is not None}
        places = list(read) if choices is None else [choice.place for choice in choices]
        if not read.keys() >= set(places):
            raise InvalidInput("草稿里没有读到所选的内容。")
        await apply(runtime, tx, tournament_id, [read[place] for place in places])
