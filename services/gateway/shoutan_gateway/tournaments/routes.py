from fastapi import APIRouter

from shoutan_gateway.tournaments import admin, reading

router = APIRouter(tags=["tournaments"])
router.include_router(reading.router)
router.include_router(admin.router)
