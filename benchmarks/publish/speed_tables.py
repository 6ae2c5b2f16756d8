"""The tables on time and memory."""

from benchmarks.publish.markup import measured, method, table
from benchmarks.shared import result


def speed():
    found = result("speed")
    titles = {
        **{f"`{name}`": figures for name, figures in found["systems"].items()},
        **{f"transformers pipeline, {name}": f for name, f in found["pipeline"].items()},
    }
    rows = [
        [title, f["arguments"], f"{f['arguments_a_second']:.3g}"] for title, f in titles.items()
    ]
    return (
        f"{table(['System', 'Arguments timed', 'Arguments a second'], rows)}\n\n"
        f"A first result from a cold start takes {found['cold_start_seconds']:.1f} s; "
        f"`import transformers, torch` takes {found['import_seconds']:.1f} s.\n\n{method('speed')}"
    )


def scale():
    found = result("scale")
    core_hours = 1e8 / found["rows"] * found["ray"] * found["hardware"]["cores"] / 3600
    return (
        f"`detect` takes {found['detect']:.0f} s for {found['rows']:,} short texts, and "
        f"{found['ray']:.0f} s with `--ray local`, start-up included.\n"
        f"At that rate, 100 million texts take {core_hours:.0f} core-hours.\n\n{method('scale')}"
    )


def formats():
    found = result("formats")
    shares = ", ".join(f"{share:.0%} for {kind}" for kind, share in found["overhead"].items())
    memory = found["megabytes"]
    header = ["Format", *(f"{int(rows):,} rows" for rows in memory["csv"])]
    rows = [[kind, *(f"{mb:.0f} MB" for mb in sizes.values())] for kind, sizes in memory.items()]
    return (
        f"{table(header, rows)}\n\nOn {found['timed_rows']:,} short texts, all that is done around "
        f"the model adds this to its time: {shares}.\n\n{method('formats')}"
    )


def profile_speed():
    found = result("profile-speed")
    rows = [
        [name.capitalize(), f"{run['processor_seconds']:.1f}", f"{run['megabytes']:.0f}"]
        for name, run in found["runs"].items()
    ]
    header = [f"A report on {found['rows']:,} rows", "Processor seconds", "Peak MB"]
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
