"""Fetching Touché23-ValueEval, version 2024-01-24."""
# ruff: noqa: E501

from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

from axiolens.errors import InputError

SOURCE = "https://zenodo.org/records/10564870/files/"
CHECKSUMS = {
    "arguments-test.tsv": "dc1a1a214ceb60042d100197fdaaee826b3f33f6cbe864bab23169c1b7d65c76",
    "arguments-training.tsv": "322f06c43e2cb0f061f865dc8e6ce9805515cccb5ec18c0bca7fc3462fa0453c",
    "arguments-validation-zhihu.tsv": "f0077c279ae2700741fd8514a5745078be03f5e811e2b57e8b4827ac64886a63",
    "arguments-validation.tsv": "706e987776cbd7c5929e47b669c7de91b01f08eace10c10bb1083fd3c4f6c8ee",
    "labels-training.tsv": "87ee3c0fe6760f2a6f895ed9144ad0ed076a9a5ff543820b9683aad8fd46bf12",
    "labels-validation-zhihu.tsv": "71e43e63126bb0bc633a2f4c563e126e47d43f491a323bd542bdf34ed793a5af",
    "labels-validation.tsv": "383b1dbbacfdcc7948e29619391a00f177b7708f85eb8ab1808972a76fc201b5",
    "level1-labels-training.tsv": "ff929376da68fff585d8627bc892a5a1cdfde126a460a376fa97d13bc5a3dada",
    "level1-labels-validation-zhihu.tsv": "e4f52142415a5311d9d664a1be0c50cb1bfd0d1248a01b146832ec0de435c6ac",
    "level1-labels-validation.tsv": "372626a12406998c4e33cc72f9051433cc21b4675108c18e61688d3fcf66732e",
}
_RETRIES = 3


def download(
    folder: Path, source: str, checksums: Mapping[str, str], on_file: Callable[[Path], None]
) -> None:
    """Fetch the files that are missing or differ from their checksum."""
    import pooch

    pooch.get_logger().setLevel("ERROR")
    files = pooch.create(
        folder, source.rstrip("/") + "/", registry=dict(checksums), retry_if_failed=_RETRIES
    )
    downloader = pooch.HTTPDownloader(headers={"User-Agent": f"axiolens/{version('axiolens')}"})
    for name in checksums:
        try:
            files.fetch(name, downloader=downloader)
        except ValueError as error:
            raise InputError(
                f"{name} from {source} does not match its checksum, and was not kept. Try again later."
            ) from error
        except OSError as error:
            raise InputError(
                f"Cannot download {name} from {source} to {folder}. Check the network and run this again. ({error})"
            ) from error
        on_file(folder / name)
