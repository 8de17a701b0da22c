from pathlib import PurePath

from fastapi import APIRouter, Response

from shoutan_common.errors import NotFound
from shoutan_gateway.auth.guards import public
from shoutan_gateway.pages import assets

router = APIRouter(include_in_schema=False, dependencies=[public])


@router.get("/static/{edition}/{folder}/{name}")
async def static_file(edition: str, folder: str, name: str) -> Response:
    content = assets.assets().get(f"{folder}/{name}")
    if content is None:
        raise NotFound("没有这个文件。")
    # During an upgrade, a page from one gateway may ask another for its files.
    caching = "public, max-age=31536000, immutable" if edition == assets.edition() else "no-store"
    media_type = assets.MEDIA_TYPES[PurePath(name).suffix]
    return Response(content, headers={"Cache-Control": caching}, media_type=media_type)
