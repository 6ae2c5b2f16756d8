import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FAITH, GERMAN, NATURE, SAFETY

from axiolens import Argument
from axiolens.errors import InputError
from axiolens.texts.passages import passages_of
from axiolens.texts.screening import Screen
from axiolens.texts.transcripts import Transcripts


def read(text, **screen):
    return passages_of(Argument(text), Screen(**screen))


def turns_of(text):
    return [(passage.speaker, passage.argument.premise) for passage in read(text)[1]]


def speakers_of(text, *named):
    found = Transcripts(named)
    found.add(text)
    return {speaker.name: speaker.interviewer for speaker in found.speakers}


@pytest.mark.parametrize(
    ("form", "first", "second"),
    [
        ("{}: {}\n\n", "Interviewer", "Respondent"),
        ("{}: {}\n", "I", "P07"),
        ("{}: {} ", "Q", "A"),
        ("[00:01:07] {}: {}\r\n", "Speaker 1", "Speaker 2"),
        ("**{}:** {}\n", "Dr. van Dijk", "Zoë O'Neil"),
        ("{} (12:03):\n{}\n", "MR. LEE", "Ana María"),
        ("{}   0:03\n{}\n\n", "Jane Doe", "Sam"),
        ("<p><b>{}:</b> {}</p>", "interviewer", "participant 3"),
        ("[{}] 14:02:11\n{}\n\n", "Jane Smith", "bob's phone"),
        ("[{}]: {}\n", "SPEAKER_00", "SPEAKER_01"),
        ("14:02:11 From {} to Everyone:\n\t{}\n", "Jane Smith", "bob"),
        ("0:0:4.0 --> 0:0:9.120\n{}\n{}\n", "Jane Smith", "Bob Lee"),
        ("00:00:04 {}\n{}\n", "Jane", "Speaker 2"),
        ("12/03/2021, 14:02 - {}: {}\n", "Jane", "bob"),
        ("12\t00:07\t{}\t{}\n", "Interviewer", "Ann"),
        ("12 {}: {}\n", "Jane", "Bob"),
        ("{}\n{}\n\n", "Interviewer", "Ann Lee"),
        ("{} \u2013 {}\n", "Moderator", "P1"),
        ("{}. {}\n", "Q", "A"),
        ("{}. {}\n", "Q", "The President"),
        ("{}\t{}\n", "INT", "P01"),
        ("{}: {}\n", "interviewer", "ann"),
        ("[14/05/23 18:10] {}: {}\n", "Dr. Roe", "+49 170 5550100"),
        ("5/14/23, 6:10\u202fPM - {}: {}\n", "Mum \u2764", "j.doe@example.org"),
        ("14/5/2023, 6:10 p. m. - {}: {}\n", "Ana", "Yo"),
        ("14.5.2023 klo 18.10 - {}: {}\n", "Aino", "Eero"),
        ("[18:10, 14/05/2023] {}: {}\n", "Ann", "Me"),
        ("{}, [14.05.2023 18:10]\n{}\n\n", "Ann", "bo"),
        ("[14-May-23 06:10 PM] {}\n{}\n\n", "ann#0001", "bo_b"),
        ("[18:10] <{}> {}\n", "ann", "bo|away"),
        ("{}   0:03\n{}\n", "j.doe@example.org", "Bob Lee"),
        ("{}\n[00:00:03] - {}\n\n", "SPEAKER_00", "SPEAKER_01"),
        ("{}\n00:03\n{}\n\n", "Jane", "Bob"),
        ("00:00:03\n{}: {}\n", "Jane", "Bob"),
        ("[00:00.000 --> 00:04.000] [{}]: {}\n", "SPEAKER_00", "SPEAKER_01"),
        ("{}: [00:00:02] {} (..)\n\n", "S00", "S01"),
        ("#00:00:01-0# {}: {} #00:00:05-3#\n", "I", "B"),
        ("[{}]\n{}\n", "Speaker 1", "Speaker 2"),
        ("({}) {}\n", "Interviewer", "Ann"),
        ("{} 00:03 {}\n", "Ana Roe", "Bo Poe"),
        ("![](data:image/png) **{}** 0:15\n{}\n", "Ana Roe", "Bo Poe"),
        ("{}\n(Fen) (Lab)\n{}\n2.31 pm\n", "Ana Roe", "Bo Poe"),
        ("Q1. [900001] {} (Fen) (Lab): {}\n", "Ana Roe", "Bo Poe"),
        ("  {} (Mr. Roe of\nOhio). {}\n[[Page H12]]\n", "The CHAIR", "Ms. POE"),
        ("{}      {}\n", "Jane", "Bob"),
        ("{}-\t{}\n", "Nurse 1", "Nurse 2"),
        ("{} - {}\n", "Nurse 1", "Nurse 2"),
        ("  {}. {}\n", "Mr. ROE of Ohio", "The SPEAKER pro tempore"),
        ("{}. {}\n", "Senator Roe", "Dr. Poe"),
        ("{} (PPE). \u2013 {}\n", "Ana Roe", "Bo Poe"),
        ("{} (Fen) (Lab)\n{}\n\n", "Ana Roe", "Sir Bo Poe"),
        ("{}\uff1a{}\n", "\u738b\u82b3", "\u674e\u660e"),
    ],
)
def test_turns_are_kept_apart_and_named(form, first, second):
    turns = [(first, FAITH), (second, NATURE), (first, "Why so?"), (second, f"Note: {SAFETY}")]
    text = "Date: 4 May\n" + "".join(form.format(*turn) for turn in turns)
    assert speakers_of(text)
    assert [(p.speaker, p.text) for p in read(text)[1]] == [(None, "Date: 4 May"), *turns]


def test_a_turn_is_screened_like_a_text():
    _, passages = read(f"Bo: {FAITH}\nAnn: I don't know.\nBO: {GERMAN}")
    assert [(p.speaker, str(p.outcome)) for p in passages] == [
        ("Bo", "ok"),
        ("Ann", "non-answer"),
        ("Bo", "not English (de)"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"I have one wish: {NATURE}\nShe told me this: {SAFETY}\nI have one wish: {FAITH}",
        f"Pros: {NATURE}\nCons: {SAFETY}\nPros: {FAITH}\nCons: {SAFETY}",
        f"Health: {SAFETY}\nNature: {NATURE}\nReligion: {FAITH}",
        f"From: Ann\nTo: Bob\nSubject: Forests\n\n{NATURE}\n\nFrom: Bob\nTo: Ann",
        "We met at 10:30.\nWe left at 11:45.\nJohn 3:16 was read.\nJohn 3:17 was not.",
        "See [one] and [two].\n\n[one]: docs/one.md\n[two]: #two",
        f"Speaker: Ann Lee\nVenue: Town hall\n\n{NATURE} {SAFETY}",
        f"Health\n{SAFETY}\nNature\n{NATURE}\nHealth\n{FAITH}\nNature\n{NATURE}",
        f"A. {SAFETY}\nB. {NATURE}\nA. {FAITH}\nB. {NATURE}",
        f"9:00 Welcome\n{SAFETY}\n10:00 Coffee\n{NATURE}\n11:00 Panel\n{FAITH}",
        f"Mr. Roe. {SAFETY}\nMrs. Doe. {NATURE}\nDr. Poe. {FAITH}",
        f"I spoke to\nMr. Roe. He had met\nMrs. Doe. She wrote to\nMr. Roe. {FAITH}",
        f"1. Health: {SAFETY}\n2. Nature: {NATURE}\n3. Religion: {FAITH}",
    ],
)
def test_prose_with_colons_is_no_transcript(text):
    assert not speakers_of(text)


@pytest.mark.parametrize(
    ("text", "asking"),
    [
        (f"Interviewer: {FAITH}\nAnn: Why?\nModerator 2: Go on.", {"Interviewer", "Moderator 2"}),
        (f"I: Why?\nR: {NATURE}\n" * 2, {"I"}),
        (f"R: Why?\nI: {NATURE}\n" * 2, {"R"}),
        (f"Q1: Why?\nA1: {NATURE}\nQ2: And?\nA2: {FAITH}", {"Q"}),
        ("Interviewer: Jo Li\n" + f"JL: Why?\nBo: {NATURE}\n" * 2, {"Interviewer", "JL"}),
        ("Interviewer: Jo Li\n" + f"Joey: Why?\nBo: {NATURE}\n" * 2, set()),
        (f"Jane: Why?\nBob: {NATURE}\n" * 2, set()),
        (f"Q1: {NATURE}\nQ2: {FAITH}\nComment: Thanks.", set()),
        (f"Interviewer: Why?\n{NATURE}\n" * 3, set()),
    ],
)
def test_only_a_label_makes_an_interviewer_and_no_answer_goes_with_one(text, asking):
    speakers = speakers_of(text)
    assert speakers and {name for name, asks in speakers.items() if asks} == asking


@pytest.mark.parametrize(
    ("form", "label", "speaker"),
    [
        ("{}: {}\n", "Teo", "Teo"),
        ("{}: {}\n", "Ann's husband", "Ann's husband"),
        ("{}: {}\n", "Woman in the audience", "Woman in the audience"),
        ("{}: {}\n", "P1 & P2", "P1 & P2"),
        ("{}: {}\n", "??", "??"),
        ("{}: {}\n", "[Unknown]", "Unknown"),
        ("{}: {}\n", "Hon. Ana Roe (Fen, Lib.)", "Hon. Ana Roe"),
        ("{}: {}\n", "ANA ROE, CHIEF CORRESPONDENT", "ANA ROE"),
        ("{}: {}\n", "Ana de la Cruz y Vega", "Ana de la Cruz y Vega"),
        ("{}\n{}\n", "Teo Brandt", "Teo Brandt"),
        ("{} - {}\n", "Teo Brandt", "Teo Brandt"),
        ("{}\t{}\n", "room 3b", "room 3b"),
        ("{} 0:03\n{}\n", "Okafor, Ada (Guest)", "Ada Okafor"),
        ("{} 0:03\n{}\n", "+44 20 7946 0000", "+44 20 7946 0000"),
        ("1/2/23, 18:10 - {}: {}\n", "~\u202fTeo", "Teo"),
    ],
)
def test_a_line_shaped_like_the_labels_starts_a_turn_whoever_it_names(form, label, speaker):
    turns = [("Interviewer", FAITH), ("Ann", NATURE)] * 2
    text = "".join(form.format(*turn) for turn in [*turns[:3], (label, SAFETY), turns[3]])
    assert turns_of(text) == [*turns[:3], (speaker, SAFETY), turns[3]]


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("{}: {}\n", "She told me this: stay."),
        ("{}: {}\n", "My point is: stay."),
        ("{}: {}\n", "Note: stay."),
        ("{}\n{}\n", "Yes"),
        ("{} - {}\n", "Well - stay."),
        ("{}. {}\n", "Absolutely. Stay."),
    ],
)
def test_a_clause_at_the_start_of_a_line_stays_in_its_turn(form, line):
    text = (form.format("Interviewer", "Why?") + form.format("Ann Lee", f"{NATURE}\n{line}")) * 2
    assert turns_of(text) == [("Interviewer", "Why?"), ("Ann Lee", f"{NATURE} {line}")] * 2


@pytest.mark.parametrize(
    ("labels", "speakers"),
    [
        ("The Minister for Rivers (Ivo Roe)|Bo (Fen) (Lab)|Ivo Roe|Bo", "Ivo Roe|Bo|Ivo Roe|Bo"),
        ("The Prime Minister (Ivo Roe)|Bo|The Prime Minister|Bo", "The Prime Minister|Bo|" * 2),
        ("Mr Ivo Roe (Fen) (Con)|Bo|Mr Roe|Bo", "Mr Roe|Bo|" * 2),
        ("IVO ROE, HOST|Bo Poe|ROE|BP|ROE|BP", "ROE|BP|" * 3),
        ("Mr Deputy Speaker|Bo|Mr Speaker|Bo", "Mr Deputy Speaker|Bo|Mr Speaker|Bo"),
        ("Ann Roe|Ann Poe|Ann|Ann", "Ann Roe|Ann Poe|Ann|Ann"),
        ("Pupil (Ann)|Pupil (Bo)|Pupil (Ann)", "Pupil (Ann)|Pupil (Bo)|Pupil (Ann)"),
        ("Ann (laughing)|Bo|ANN|Bo [to Ann]", "Ann|Bo|" * 2),
        ("Interviewer|PS|" * 3, "Interviewer|PS|" * 3),
    ],
)
def test_one_person_is_one_speaker(labels, speakers):
    text = "".join(f"{label}: {NATURE}\n" for label in labels.strip("|").split("|"))
    assert turns_of(text) == [(name, NATURE) for name in speakers.strip("|").split("|")]


def test_two_speeches_in_congress_are_enough():
    text = f"A TRIBUTE\n  The SPEAKER. Go on.\n  Mr. ROE. Mr. Speaker, I thank\nher. {NATURE}"
    assert [speaker for speaker, _ in turns_of(text)] == [None, "The SPEAKER", "Mr. ROE"]


def test_at_a_hearing_only_the_chair_may_speak_twice():
    speakers = ["Chairman Roe", "Mr. Poe", "Chairman Roe", "Ms. Doe"]
    text = "".join(f"{speaker}. {NATURE}\n" for speaker in speakers)
    assert [speaker for speaker, _ in turns_of(text)] == speakers


def test_layouts_may_be_mixed():
    text = f"Q. Why?\nA. {NATURE}\nMR. ROE: Objection.\nQ. And?\nA: {SAFETY}"
    assert [speaker for speaker, _ in turns_of(text)] == ["Q", "A", "MR. ROE", "Q", "A"]


def test_an_overlap_is_its_own_speakers_and_the_turn_goes_on():
    head = (
        "talk\n\nTranscribed with noScribe vers. 0.7\nAudio file: a.wav\n(Language: en | x: y)\n\n"
    )
    text = f"{head}S00: Why?\nS01: {NATURE} //S00: Right. S02: Go on. // {SAFETY}\nS02: And?"
    assert turns_of(text) == [
        *[("S00", "Why?"), ("S01", NATURE), ("S00", "Right."), ("S02", "Go on.")],
        *[("S01", SAFETY), ("S02", "And?")],
    ]


def test_a_chats_notices_are_nobodys_words():
    android = ["Messages are end-to-end encrypted.", f"Ann: {NATURE}\n{FAITH}", "Ann added Bo"]
    iphone = ["Club: \u200eMessages are encrypted.", android[1], "Ann: \u200eMissed voice call"]
    for form, lines in (("1/2/23, 18:10 - {}\n", android), ("[1/2/23, 18:10:02] {}\n", iphone)):
        text = "".join(map(form.format, [*lines, f"Bo: {SAFETY}"]))
        assert turns_of(text) == [("Ann", f"{NATURE} {FAITH}"), ("Bo", SAFETY)]


def test_times_and_line_numbers_within_a_turn_are_no_words():
    lines = ["Ann: We owe it", "to them [00:00:09] all.", "Bo: Why (00:12) so?"] * 4
    text = "".join(f"{number}  {line}\n" for number, line in enumerate(lines, 1))
    assert turns_of(text) == [("Ann", "We owe it to them all."), ("Bo", "Why so?")] * 4
    for form in ("[00:00.000 --> 00:04.000]  {}\n", "0:04\n{}\n"):
        text = "".join(map(form.format, ["We meet at", "10:30 to save", "the river."]))
        assert turns_of(text) == [(None, "We meet at 10:30 to save the river.")]


@pytest.mark.parametrize(("mark", "speaker"), [("**", "bold"), ("*", "italic")])
def test_type_alone_tells_questions_from_answers(mark, speaker):
    text = f"{mark}Why?{mark}\n{NATURE}\n{SAFETY}\n" * 2
    assert turns_of(text) == [(speaker, "Why?"), ("plain", f"{NATURE} {SAFETY}")] * 2
    assert speakers_of(text, speaker) == {speaker: True, "plain": False}
    assert not speakers_of(text.replace("Why?", "Our aims"))
    labelled = f"{mark}Interviewer: Why?{mark}\n{NATURE}\n" * 3
    assert speakers_of(labelled) == {"Interviewer": True, "plain": False}


@pytest.mark.parametrize(
    ("named", "asking"),
    [
        ([], {"Moderator"}),
        (["JANE ROE"], {"Moderator", "Jane"}),
        (["jane:", "Bo"], {"Moderator", "Jane", "Bo"}),
        (["", "Jane"], {"Jane"}),
        ([""], set()),
    ],
)
def test_users_name_who_asks(named, asking):
    text = f"Moderator: Hello.\nJane Roe: Why?\nBo: {NATURE}\nJane: And?\nBo: {SAFETY}"
    passages = read(text, interviewers=named)[1]
    assert {p.speaker for p in passages if p.status == "interviewer"} == asking


def test_a_labelled_interviewer_never_counts_however_much_she_says():
    text = f"Interviewer: {FAITH * 5}\nAnn: {NATURE}\n" * 2
    assert speakers_of(text) == {"Interviewer": True, "Ann": False}


def test_speakers_have_their_share_of_the_words_and_a_wrong_name_stops():
    parts = [Transcripts(["Jane"]), Transcripts(["Jane"])]
    parts[0].add("Jane: Why?\nBo: For the river.")  # only her name shows that this is a transcript
    parts[1].add("Al: So?\nBo: Yes.\nAl: And?\nBo: No.")
    whole = Transcripts.joined(parts)
    assert whole.speakers == [
        ("Bo", 5, 5 / 8, False, False),
        ("Al", 2, 2 / 8, False, True),
        ("Jane", 1, 1 / 8, True, True),
    ]
    assert (whole.with_interviewer, whole.without_interviewer) == (1, 1)
    whole.check_names()
    with pytest.raises(InputError, match=r"no speaker is called so\. Choose from 'Al', 'Bo'"):
        parts[1].check_names()


PIECES = [
    "Ann",
    "Q",
    "A",
    "Mr. ROE",
    "Interviewer",
    ": ",
    "\n",
    " ",
    "\t",
    "(",
    ")",
    "[",
    "]",
    "0:03",
]
PIECES += [
    "1/2/23, 18:10 - ",
    "//",
    "**",
    ". ",
    " - ",
    "12",
    "?",
    "\u200e",
    "\0",
    "<b>",
    "@",
    NATURE,
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_transcript_gives_passages_in_order_and_keeps_its_last_words(middle):
    text = f"Interviewer: Why?\nAnn: So.\n{middle}\nAnn: {SAFETY}"
    passages = read(text, interviewers=["Q"])[1]
    assert all(text[p.start : p.end] == p.text and "\0" not in p.argument.premise for p in passages)
    offsets = [offset for p in passages for offset in (p.start, p.end)]
    assert offsets == sorted(offsets) and passages[-1].text.endswith(SAFETY)


@pytest.mark.parametrize(
    ("form", "speakers"),
    [
        ("00:01:12\t{}:\t{}\n", ["Ann Roe", "Bo Poe", "cy's iPad"]),
        ("[10:02 AM] {}\n{}\n like 1 heart 2\n", ["Ann Roe", "Bo Poe", "Cy"]),
        ("[Yesterday 10:02 AM] {}\n{}\n", ["Ann Roe", "Bo Poe", "Cy"]),
        ("[{}]: {}\n", ["Ann Roe", "Bo Poe", "14155550123"]),
        ("({}) {}\n", ["speaker 0", "speaker 1", "speaker ?"]),
        ("{}: {}\n", ["S00", "S01", "S02"]),
    ],
)
def test_in_a_meeting_each_may_speak_once(form, speakers):
    turns = list(zip(speakers, [FAITH, NATURE, SAFETY], strict=True))
    assert turns_of("".join(form.format(*turn) for turn in turns)) == turns


ZOOM, ANDROID = "10:01:50 From {} to Everyone:\n\t{}\n", "14.05.23, 18:10 - {}: {}\n"


@pytest.mark.parametrize(
    ("form", "notice"),
    [
        (ZOOM, 'Reacted to "We owe our children..." with \U0001f44d'),
        (ZOOM, 'Replying to "We owe our children..."'),
        (ANDROID, "<Multimedia omitido>"),
        (ANDROID, "IMG-20230514-WA0001.jpg (archivo adjunto)"),
        (ANDROID, "Missed voice call"),
        (ANDROID, "location: https://example.org/?q=1,2"),
        ("{}   0:03\n{}\n", "Cy Li joined the meeting"),
        ("{}   0:03\n{}\n", "SUMMARY KEYWORDS\nfamily, safe\nSPEAKERS\nAnn Roe, Bo Poe"),
        ("{}: {}\n", "14 May 1998 : Column 512"),
        ("{}: {}\n", "Several hon. Members rose\u2014"),
        ("{}: {}\n", "[Congressional Record Volume 1, Number 2]\n[House]\n[Page H1]"),
    ],
)
def test_what_a_program_or_a_record_adds_to_a_turn_is_not_said(form, notice):
    turns = [("Ann Roe", FAITH), ("Bo Poe", NATURE)] * 2
    text = form.format(*turns[0]).replace(FAITH, f"{FAITH}\n{notice}")
    text += "".join(form.format(*turn) for turn in turns[1:])
    assert turns_of(text) == turns


def test_a_short_chat_with_odd_names_is_no_diary():
    turns = [("Mum \u2764", FAITH), ("dave the plumber", NATURE)]
    text = "14.05.23, 18:09 - Messages are encrypted.\n"
    assert turns_of(text + "".join(ANDROID.format(*turn) for turn in turns)) == turns


def test_a_ministers_office_on_a_line_of_its_own_is_not_the_last_speakers():
    text = f"Ann Roe\n(Fen) (Lab)\nWhy? (902714)\nThe Minister for Rivers \n(Bo Poe)\n{NATURE}\n"
    text += f"Ann Roe\nAnd?\nBo Poe\n{SAFETY}\n" * 2
    said = ["Why?", NATURE, "And?", SAFETY, "And?", SAFETY]
    assert turns_of(text) == list(zip(["Ann Roe", "Bo Poe"] * 3, said, strict=True))


def test_an_interjection_in_brackets_is_its_own_speakers():
    text = f"I: Why?\nB: {NATURE} (I: Go on.) {SAFETY} (Motto: stay.)\nI: And?\nB: {FAITH}"
    expected = [("B", NATURE), ("I", "Go on."), ("B", f"{SAFETY} (Motto: stay.)")]
    assert turns_of(text)[1:4] == expected


@pytest.mark.parametrize(
    "text",
    [
        f"Chair: Ann Roe\nPresent: Bo Poe, Cy Li\nFacilitator: Jo Hart\n{NATURE}\n{SAFETY}",
        f"Respondent: P07 (female, 54)\nInterviewer: Jane\n{NATURE} {SAFETY}",
        f"Health: {SAFETY}\nNature: {NATURE}\n" * 2,
        f"1/2/23, 9:10 - At the camp: {SAFETY}\n2/2/23, 9:10 - {NATURE}\n"
        f"3/2/23, 9:10 - Home at last: {FAITH}",
    ],
)
def test_minutes_manifestos_and_diaries_have_no_speakers_and_keep_their_words(text):
    assert not speakers_of(text)
    assert NATURE in " ".join(p.text for p in read(text)[1] if p.status == "ok")
