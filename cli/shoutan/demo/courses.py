"""Two small courses, loaded through the route that a teacher uses."""

from collections.abc import Callable
from pathlib import Path

from shoutan.api import Api
from shoutan.courses import upload_course

FOLDERS = Path(__file__).with_name("course_folders")
COURSES = {"围棋入门": FOLDERS / "go", "数据结构": FOLDERS / "data-structures"}


def load_courses(api: Api, say: Callable[[str], None]) -> None:
    """A course that is already there is left alone, as a teacher may have changed it."""
    loaded = {subject["name"] for subject in api.get("/api/subjects")}
    for name, folder in COURSES.items():
        if name not in loaded:
            say(f"Importing the course {name}")
            upload_course(api, folder)
