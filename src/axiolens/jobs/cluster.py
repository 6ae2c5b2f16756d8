"""Scoring on Ray Data, into a folder of Parquet shards.

A shard's name follows from its rows' place in the input, and it appears whole or not at all. So a
task that Ray runs twice doubles nothing, and a job that is run again skips the finished shards.
"""

import json
import pickle
import re
import shutil
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from axiolens.detection.loading import Device, can_use_gpu, load_scorer
from axiolens.detection.remarks import on_passages
from axiolens.detection.running import CHUNK, in_chunks
from axiolens.errors import AxiolensError, InputError, Setting
from axiolens.files import atomic, publish_folder
from axiolens.jobs.inputs import ChangedError
from axiolens.jobs.job import Job, Tally
from axiolens.jobs.local import Summary
from axiolens.jobs.ray_connection import connected
from axiolens.jobs.workspace import COUNTS, SHARDS, workspace
from axiolens.models.cache import CachedScorer
from axiolens.models.folder import ModelFolder, shipped_models
from axiolens.overwriting import check_folder
from axiolens.progress import Reporter
from axiolens.scored.sidecar import SHARDS_SIDECAR
from axiolens.sources.parquet import write_parquet

Batch = dict[str, Any]
# Actors that reserved whole cores would leave none for the readers, and the job would hang.
_ACTOR_CORES, _READER_CORES = 0.8, 0.2


def run_on_ray(
    job: Job,
    output: Path,
    address: str,
    reporter: Reporter,
    device: Device = "auto",
    *,
    force: bool = False,
) -> Summary:
    inputs = [source.path.parent for source in job.inputs.sources]
    check_output = partial(check_folder, output, _shard_names, force=force, inputs=inputs)
    check_output()
    if not job.rows:
        raise InputError("The input has no rows, so there are no shards to write.")
    with connected(address) as ray, workspace(output, job, reporter) as folder:
        shards, counts = folder / SHARDS, folder / COUNTS
        shards.mkdir(exist_ok=True)
        counts.mkdir(exist_ok=True)
        try:
            done = _tally(folder).statuses.total()
            with (
                reporter.bar("Scoring", total=job.rows, done=done) as advance,
                job.inputs.unchanged(),
            ):
                for shard in _pipeline(ray, job, folder, device).iter_rows():
                    advance(int(shard["rows"]))
        except ChangedError:
            shutil.rmtree(shards)  # they may hold rows of either version of an input
            raise
        except ray.data.exceptions.ExecutionTimeoutError as error:
            raise AxiolensError(
                "Ray has stopped the job, which made no progress for a long time. Check that the "
                "cluster has free cores, and run this again: finished shards are kept."
            ) from error
        except ray.exceptions.RayError as error:
            raise AxiolensError(
                "The job failed on Ray. Every node needs axiolens, and the inputs, the model and "
                f"the output's folder at the same paths. ({str(error).strip().splitlines()[-1]})"
            ) from error
        tally = _tally(folder)
        if (statuses := tally.statuses).total() != job.rows:
            raise AxiolensError(
                f"{statuses.total():,} of {job.rows:,} rows reached {folder}. Check that all nodes "
                "share that folder, and that the inputs did not change."
            )
        if sidecar := job.sidecar():
            (shards / SHARDS_SIDECAR).write_bytes(sidecar.to_bytes())
        publish_folder(shards, output, check_output())
    return Summary(statuses, [*on_passages(tally.foreign)])


def _shard_names(folder: Path) -> list[str]:
    """Spark's files are called part-... too, so the whole name has to fit."""
    ours = re.compile(rf"part-\d{{6}}-\d{{6}}\.parquet|{re.escape(SHARDS_SIDECAR)}")
    return [entry.name for entry in folder.iterdir() if ours.fullmatch(entry.name)]


def actor_pool(resources: Mapping[str, float], *, can_use_gpu: bool) -> tuple[int, int]:
    """How many actors to start, and the GPUs of each: one for each GPU, or else for each core."""
    if can_use_gpu and (gpus := int(resources.get("GPU", 0))):
        return gpus, 1
    return max(1, int(resources.get("CPU", 1))), 0


def _pipeline(ray: Any, job: Job, folder: Path, device: Device) -> Any:
    sources = len(job.inputs.sources)
    actors, gpus = actor_pool(ray.cluster_resources(), can_use_gpu=can_use_gpu(job.folder, device))
    if device not in ("auto", "cpu") and not gpus:
        raise InputError(
            "The cluster has no GPU that this model can use. Drop ", Setting("device"), "."
        )
    return (
        ray.data.from_items(list(range(sources)), override_num_blocks=sources)
        .map_batches(
            lambda batch: _read(batch, job, folder), batch_size=None, num_cpus=_READER_CORES
        )
        .map_batches(
            _ShardWriter,
            batch_size=None,
            fn_constructor_args=(job, folder, bool(gpus)),
            num_cpus=_ACTOR_CORES,
            num_gpus=gpus,
            compute=ray.data.ActorPoolStrategy(
                min_size=1, max_size=actors, initial_size=actors, max_tasks_in_flight_per_actor=2
            ),
        )
    )


def _read(batch: Batch, job: Job, folder: Path) -> Iterator[Batch]:
    for source in map(int, batch["item"]):
        for number, chunk in enumerate(in_chunks(job.inputs.records(source), 2 * CHUNK)):
            name = f"part-{source:06}-{number:06}"
            if not (folder / SHARDS / f"{name}.parquet").exists():
                yield {"name": [name], "records": [pickle.dumps(chunk)]}


class _ShardWriter:
    """An actor: it loads the model once, and runs it on one core or on its own GPU."""

    def __init__(self, job: Job, folder: Path, gpu: bool) -> None:
        model = job.settings.model
        here = ModelFolder.open(model if model in shipped_models() else job.folder.path)
        if here.hash != job.folder.hash:
            raise AxiolensError(f"This node has another model {model!r} than the driver has.")
        self._job, self._folder = job, folder
        # Ray leaves the GPUs visible to an actor that asked for none.
        self._scorer = load_scorer(here, threads=1, device="cuda" if gpu else "cpu")
        self._cached: CachedScorer | None = None

    def __call__(self, batch: Batch) -> Iterator[Batch]:
        # SQLite wants the thread that will use it, and Ray calls on another than it builds on.
        cached = self._cached = self._cached or CachedScorer(self._scorer, None)
        for name, records in zip(batch["name"], batch["records"], strict=True):
            tally = Tally()
            with atomic(self._folder / SHARDS / f"{name}.parquet", self._folder) as draft:
                write_parquet(self._job.table(pickle.loads(records), cached, tally), draft)
                with atomic(self._folder / COUNTS / f"{name}.json", self._folder) as counts:
                    counts.write_text(json.dumps(vars(tally)), encoding="utf-8")
            yield {"rows": [tally.statuses.total()]}


def _tally(folder: Path) -> Tally:
    """Of all finished shards."""
    tally = Tally()
    for shard in (folder / SHARDS).glob("part-*.parquet"):
        counts = json.loads((folder / COUNTS / f"{shard.stem}.json").read_bytes())
        tally.statuses.update(counts["statuses"])
        tally.foreign.update(counts["foreign"])
    return tally
