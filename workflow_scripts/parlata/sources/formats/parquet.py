"""Parquet files, as Hugging Face stores data sets."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow
from pyarrow.parquet import ParquetFile

from parlata.errors import ParlataError
from parlata.sources.formats.limits import check_unpacked
from parlata.sources.formats.records import Records, as_rows
from parlata.sources.tabular.sheets import Cells


def read_rows(path: Path) -> Iterator[tuple[str, Cells]]:
    yield "", as_rows(path, read_records)


def read_records(path: Path) -> Records:
    try:
        with ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_unpacked(path, sum(group.total_byte_size for group in groups))
            batches = file.iter_batches(batch_size=1000, use_threads=False)
            yield from enumerate((record for batch in batches for record in batch.to_pylist()), start=1)
    except (pyarrow.ArrowException, OSError) as error:
        raise ParlataError(f"{path} is not a whole Parquet file: {error}") from error
