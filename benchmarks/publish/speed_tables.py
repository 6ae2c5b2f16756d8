"""The tables on time and memory."""

from benchmarks.publish.markup import measured, method, table
from benchmarks.shared import result

_FEATURES = {
    "default": {
        "frame": "`detect_frame`, the same answers",
        "documents": "`detect`, texts joined into documents",
        "transcripts": "`detect`, texts as turns of interviews",
        "words": "`detect --evidence words`",
    },
    "multilingual": {"scripts": "`detect`, news in nine languages of other scripts"},
}


def speed():
    found = result("speed")
    earlier, commands, rows = found.get("earlier"), found["commands"], []

    def add(title, rate, limit=None, before=None):
        share, ratio = limit and f"{rate / limit:.0%}", before and f"{rate / before:.2f}"
        cells = [title, f"{rate:,.0f}" if rate >= 100 else f"{rate:.1f}", share or ""]
        rows.append([*cells, ratio or ""] if earlier else cells)

    for model, rate in found["detector"].items():
        limit = found["limit"][model]
        add(
            f"**`{model}`** through `Detector`",
            rate,
            limit,
            earlier and earlier["detector"].get(model),
        )
        if model == "default":
            add("Its bare graph", found["graph"], limit)
            for kind, texts in {"csv": "arguments", "xlsx": "short answers"}.items():
                title = f"`detect`, {found['rows']:,} {texts} to {kind}"
                before = earlier and earlier["commands"][kind]["rate"]
                add(title, commands[kind]["rate"], kind == "csv" and limit, before)
        for name, title in _FEATURES.get(model, {}).items():
            add(title, found["features"][name], before=earlier and earlier["features"].get(name))
        if peers := found["peers"].get(model):
            add("Its backbone in the transformers pipeline", peers["pipeline"], limit)
            add("Its backbone in CTranslate2, in 8 bits", peers["ctranslate2"], limit)
    header = ["System", "Texts a second", "Share of the limit"]
    header += [f"Times release {earlier['version']}"] if earlier else []
    then = f" ({earlier['cold_start_seconds']:.1f} s in that release)" if earlier else ""
    cold = f"{found['cold_start_seconds']:.1f} s{then}"
    start, network, rest = (commands["csv"][part] for part in ("start", "network", "rest"))
    serial = (start + rest) / (start + rest + network)
    eight, sixteen = (found["rows"] / (start + max(rest, (network + rest) / n)) for n in (8, 16))
    return (
        f"{table(header, rows)}\n\n"
        f"The limit is {found['multiplications_a_second'] / 1e9:,.0f} billion multiplications a "
        f"second. A first result from a cold start takes {cold}.\n"
        f"Of the work of `detect` on the arguments, {serial:.0%} is serial. If all of it but the "
        f"start runs beside the network, that\nallows {eight:,.0f} a second on 8 cores and "
        f"{sixteen:,.0f} on 16."
        f"\n\n{method('speed')}"
    )


def scale():
    found = result("scale")
    core_hours = 1e8 / found["rows"] * found["ray"] * found["hardware"]["cores"] / 3600
    return (
        f"`detect` takes {found['detect']:.0f} s for {found['rows']:,} bare premises, and "
        f"{found['ray']:.0f} s with `--ray local`, start-up included.\n"
        f"At Ray's rate, 100 million texts take {core_hours:.0f} core-hours.\n\n{method('scale')}"
    )


def formats():
    found = result("formats")
    shares = ", ".join(f"{share:.0%} for {kind}" for kind, share in found["overhead"].items())
    memory = found["megabytes"]
    header = ["Format", *(f"{int(rows):,} rows" for rows in memory["csv"])]
    rows = [[kind, *(f"{mb:.0f} MB" for mb in sizes.values())] for kind, sizes in memory.items()]
    return (
        f"{table(header, rows)}\n\nOn {found['timed_rows']:,} premises, all that is done around "
        f"the model adds this to its time: {shares}.\n\n{method('formats')}"
    )


def profile_speed():
    found = result("profile-speed")
    rows = [
        [name.capitalize(), f"{run['processor_seconds']:.1f}", f"{run['megabytes']:.0f}"]
        for name, run in found["runs"].items()
    ]
    header = [f"On {found['rows']:,} rows", "Processor seconds", "Peak MB"]
    return measured("profile-speed", header, rows)


def app():
    found = result("app")
    times = {
        "Opening the study, with its first findings": found["opening"],
        **{f"A new grouping into {n} groups": time for n, time in found["groupings"].items()},
        f"The slowest of {len(found['pages'])} pages of texts": max(found["pages"]),
    }
    rows = [[step, f"{seconds:.2f}"] for step, seconds in times.items()]
    return measured("app", [f"On {found['rows']:,} rows", "Seconds"], rows)


def serving():
    found = result("serving")
    server, offline, load = found["server"], found["offline"], found["overload"]
    waits, sizes = found["median_milliseconds"], load["megabytes"][1:]
    answers = ", ".join(f"{count:,} got {status}" for status, count in load["answers"].items())
    rows = [
        [
            "32 clients, one text each",
            f"{server / offline:.0%} of the rate of `Detector` on the same texts",
        ],
        [
            "One client's median wait",
            "{server:.1f} ms, of which the model takes {model:.1f}".format(**waits),
        ],
        [
            f"Five times the server's capacity for {load['seconds']} s",
            f"Of {load['sent']:,} requests, {answers}. Memory stayed between {min(sizes):.0f} and "
            f"{max(sizes):.0f} MB. {'Healthy' if load['healthy'] else 'Not healthy'} afterwards",
        ],
    ]
    return measured("serving", ["Load", "Result"], rows)
