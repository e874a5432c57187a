import pytest

from styleseam.classroom.opening import open_class
from tests.classroom.classes import pack, write
from tests.formats.reading import CASES

PLATFORMS = {
    "canvas": ("leeann", "raybo"),
    "moodle": ("Ann Lee", "Bo Ray"),
    "blackboard": ("Ann Lee", "Bo Ray"),
    "turnitin": ("Ann Lee", "Bo Ray"),
    "classroom": ("Ann Lee", "Bo Ray"),
}


def opened(tmp_path, now, earlier):
    return open_class(
        write(tmp_path / "now", dict.fromkeys(now, "Text.")),
        [write(tmp_path / "earlier", dict.fromkeys(earlier, "Text."))],
    )


def owners(roll):
    return {work.file.name: work.writer for work in roll.earlier}


def contents(folder, wrapping=""):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {wrapping + path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize("form", ["folder", "wrapped folder", "zip", "wrapped zip"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_pupil_of_a_download_gets_their_own_earlier_work(tmp_path, platform, form):
    sources = []
    for side in ("now", "earlier"):
        wrapping = "Downloads/" if "wrapped" in form else ""
        texts = contents(CASES / "lms" / platform / side, wrapping)
        texts |= {"__MACOSX/._essay.txt": "", f"{wrapping}.DS_Store": ""}
        is_zip = "zip" in form
        sources.append(
            pack(tmp_path / f"{side}.zip", texts) if is_zip else write(tmp_path / side, texts)
        )
    roll = open_class(sources[0], sources[1:])
    ann, bo = PLATFORMS[platform]
    assert [work.writer for work in roll.submissions] == [ann, bo]
    assert [work.writer for work in roll.earlier] == [ann, bo]
    assert "lee" in roll.earlier[0].file.name.lower()
    assert not roll.doubts(ann)
    assert len(roll.ignored) == (4 if platform == "blackboard" else 0)


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("other", PLATFORMS)
def test_earlier_work_may_come_from_another_platform(platform, other):
    roll = open_class(CASES / "lms" / platform / "now", [CASES / "lms" / other / "earlier"])
    assert tuple(work.writer for work in roll.earlier) == PLATFORMS[platform]


@pytest.mark.parametrize(
    ("case", "writer", "people"),
    [
        ("first-name", "Ann", "ann_lee and ann_wu"),
        ("two-candidates", "Jose Luis", "Jose Luis Ortega and Jose Luis Vega"),
    ],
)
def test_where_two_people_fit_one_name_neither_is_used(case, writer, people):
    roll = open_class(CASES / "lms" / case / "class", [CASES / "lms" / case / "earlier"])
    assert len(roll.unused) == 2
    assert people in roll.doubts(writer)[0]
    assert not roll.doubts("Bob")


@pytest.mark.parametrize(
    ("earlier", "owner"),
    [
        ("ANN-LEE/x.txt", "Ann Lee"),
        ("ann_lee_essay1.pdf", "Ann Lee"),
        ("Ann Lee essay 2.txt", "Ann Lee"),
        ("Essay 1 Ann Lee.txt", "Ann Lee"),
        ("Essay 1 - Ann Lee.txt", "Ann Lee"),
        ("Ann Lee - Rivers.txt", "Ann Lee"),
        ("Ann Lee_rivers.txt", "Ann Lee"),
        ("Ann Lee (1).txt", "Ann Lee"),
        ("Ann Lee 2024-03.txt", "Ann Lee"),
        ("Lee, Ann.txt", "Ann Lee"),
        ("AnnLee.txt", "Ann Lee"),
        ("Ann Lee-Smith.txt", None),
        ("Ann Lee-Smith essay1.txt", None),
        ("ann_lee_smith.txt", None),
        ("ann_smith_essay1.txt", "ann_smith"),
        ("ann.txt", None),
        ("ann_jones.txt", None),
        ("bo.txt", "bo"),
        ("bo_2.txt", "bo"),
        ("bo_li_2.txt", "bo_li"),
        ("bo_wu.txt", None),
        ("bo_w.txt", None),
        ("Bo Story.txt", None),
        ("bob.txt", None),
        ("zoe\u0308.txt", "Zoë"),
        ("zoe.txt", None),
        ("Summer Day essay1.txt", "Summer Day"),
        ("Day.txt", None),
        ("pupil_1_2.txt", "pupil 1"),
        ("pupil 12.txt", "pupil 12"),
        ("pupil 3.txt", None),
        ("essay1.txt", None),
    ],
)
def test_earlier_work_goes_to_one_pupil_or_to_none(tmp_path, earlier, owner):
    now = ["Ann Lee_42_assignsubmission_file/essay.txt", "ann_smith.txt", "bo.txt", "bo_li.txt"]
    now += ["Zoë.txt", "Summer Day essay2.txt", "pupil 1.txt", "pupil 12.txt", "essay2.txt"]
    assert owners(opened(tmp_path, now, [earlier])) == {earlier: owner}


@pytest.mark.parametrize(
    ("now", "earlier"),
    [
        ("{} essay2.txt", "{} essay1.txt"),
        ("{} 2.txt", "{} 1.txt"),
        ("{} Volcanoes.txt", "{} Great Rivers.txt"),
        ("Volcanoes {}.txt", "Rivers - {}.txt"),
        ("{}/essay.txt", "Autumn/{}/essay.txt"),
        ("Class/Year 9/{}.txt", "Class/Year 8/{}/a.txt"),
    ],
)
def test_titles_and_wrapping_folders_are_no_part_of_a_name(tmp_path, now, earlier):
    people = ["Ann Lee", "Ann Lee-Smith", "Bo Ray", "Cy Ray"]
    roll = opened(tmp_path, map(now.format, people), map(earlier.format, people))
    writers = {work.file.name: work.writer for work in roll.submissions}
    assert len(roll.writers) == 4
    assert owners(roll) == {earlier.format(name): writers[now.format(name)] for name in people}


def test_two_essays_under_one_name_are_one_pupils(tmp_path):
    roll = opened(tmp_path, ["Ann essay1.txt", "Ann essay2.txt", "Bo essay1.txt"], ["Ann/a.txt"])
    assert [work.writer for work in roll.submissions] == ["Ann", "Ann", "Bo"]


def test_a_folder_of_earlier_work_may_hold_a_download_of_each_assignment(tmp_path):
    earlier = write(tmp_path / "earlier", {})
    earlier.mkdir()
    pack(earlier / "one.zip", contents(CASES / "lms/moodle/earlier"))
    write(earlier / "two", contents(CASES / "lms/turnitin/earlier"))
    roll = open_class(CASES / "lms/moodle/now", [earlier])
    assert [work.writer for work in roll.earlier] == ["Ann Lee", "Bo Ray"] * 2


def test_the_files_of_a_pupil_who_left_are_not_taken_for_pupils(tmp_path):
    roll = opened(tmp_path, ["1.txt", "2.txt"], ["1/1.txt", "3/1.txt", "3/2.txt"])
    assert owners(roll) == {"1/1.txt": "1", "3/1.txt": None, "3/2.txt": None}


def test_canvas_tells_namesakes_apart_by_their_ids(tmp_path):
    now = ["leeann_1_9001_a.txt", "leeann_2_9002_a.txt", "raybo_3_9003_a.txt"]
    earlier = ["leeann_2_8001_a.txt", "smithann_1_8002_a.txt", "raybo_4_8003_a.txt"]
    roll = opened(tmp_path, now, earlier)
    assert [owners(roll)[name] for name in earlier] == [
        "leeann (Canvas 2)",
        "leeann (Canvas 1)",
        None,
    ]


def test_dates_are_not_canvas_ids(tmp_path):
    now = ["ann_03_2025_essay.txt", "bo_03_2025_essay.txt"]
    roll = opened(tmp_path, now, ["ann_01_2025_essay.txt", "bo_01_2025_essay.txt"])
    assert [work.writer for work in roll.earlier] == roll.writers
    assert len(roll.writers) == 2


@pytest.mark.parametrize("side", ["now", "earlier"])
def test_moodle_cannot_tell_namesakes_apart(tmp_path, side):
    names = {
        "now": ["Ann Lee_1", "Bo Ray_2", "Cy Wu_3"],
        "earlier": ["Ann Lee_5", "Bo Ray_6", "Cy Wu_7"],
    }
    names[side].append("Ann Lee_9")
    files = [[f"{name}_assignsubmission_file/a.txt" for name in each] for each in names.values()]
    roll = opened(tmp_path, *files)
    assert {work.label for work in roll.unused} == {"Ann Lee"}
    assert all(roll.doubts(writer) for writer in roll.writers if "Ann" in writer)


def test_blackboard_user_names_may_have_underscores(tmp_path):
    def files(assignment):
        return [
            f"{assignment}_{user}_attempt_2025-03-03-09-12-00_a.txt" for user in ("a_lee", "b_lee")
        ]

    roll = opened(tmp_path, files("Essay_2"), files("Essay_1"))
    assert [work.writer for work in roll.earlier] == ["a_lee", "b_lee"]


def test_a_correction_settles_a_doubt():
    roll = open_class(CASES / "lms/first-name/class", [CASES / "lms/first-name/earlier"])
    lee, wu = roll.earlier
    corrected = roll.assign(lee, "Ann").assign(wu, None)
    assert [work.file for work in corrected.earlier_of("Ann")] == [lee.file]
    assert (corrected.doubts("Ann"), roll.earlier_of("Ann")) == ([], [])
