"""Recorded figures as Markdown."""

from benchmarks.shared import result


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def short(number, sign=""):
    return f"{number:{sign}.3f}".replace("0.", ".", 1)


def span(bounds, sign=""):
    return " to ".join(short(bound, sign) for bound in bounds)


def lead(figure):
    return f"{short(figure['difference'], '+')} ({span(figure['interval'], '+')})"


def method(name):
    found = result(name)
    machine = found["hardware"]
    if "gpu" in machine:
        return f"`{found['command']}` on one {machine['gpu']}."
    instructions = ", ".join(machine["instructions"])
    cores = "1 core" if machine["cores"] == 1 else f"{machine['cores']} cores"
    return f"`{found['command']}` on {cores} of {machine['cpu']} ({instructions})."


def measured(name, header, rows):
    return f"{table(header, rows)}\n\n{method(name)}"
