"""How many cores this process may keep busy."""


def usable_cores() -> int:
    """The host's cores, less what an affinity mask or a container's CPU quota withholds."""
    from loky import cpu_count

    return int(cpu_count())
