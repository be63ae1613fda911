"""The data source: what to read in which partition, and the reading."""

from __future__ import annotations

import http.client
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import pyarrow as pa
from pyspark.sql.datasource import DataSource, DataSourceReader, DataSourceStreamReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StringType, StructField, StructType

from afterglow_spark.client import AfterglowError, Client, attempt_path
from afterglow_spark.feed import Checkpoint, FeedOffsets, Offset, entries, latest_offset, pages
from afterglow_spark.options import FILTERS, FOR_BATCHES, FOR_STREAMS, Options

ID_COLUMNS = ("appId", "appAttemptId")


@dataclass
class Request:
    route: str
    ids: tuple[str | None, ...] = ()  # the values of ID_COLUMNS, if the route is an application's


@dataclass
class Partition(InputPartition):
    requests: list[Request]


def _request_for(options: Options, app_id: str, attempt_id: str | None) -> Request:
    return Request(f"{attempt_path(app_id, attempt_id)}/{options.resource.route}", (app_id, attempt_id))


def _feed_partitions(start: Offset, end: Offset) -> list[Partition]:
    return [Partition([Request(route)]) for route in pages(start, end)]


def _as_arrow(route: str, *extra: str) -> str:
    """Of a repeated parameter the first counts: so the format is ours, and a page's length the user's, if given."""
    path, _, query = route.partition("?")
    return f"{path}?{'&'.join(filter(None, ['format=arrow', *extra, query, 'length=-1']))}"


def _batches(client: Client, route: str) -> Iterator[pa.RecordBatch]:
    with client.open(route) as answer:
        try:
            yield from pa.ipc.open_stream(answer)
        except (OSError, http.client.HTTPException, pa.ArrowException) as error:
            raise AfterglowError(f"the answer of {client.address(route)} broke off: {error!r}") from None


class _PartitionReader:
    """The half of a reader that runs on executors."""

    def __init__(self, options: Options, schema: StructType) -> None:
        self.options = options
        self.schema = schema

    def read(self, partition: Partition | None) -> Iterator[pa.RecordBatch]:
        """In place of no partitions, Spark reads one that is None."""
        wanted = to_arrow_schema(self.schema)
        for request in partition.requests if partition else []:
            try:
                for batch in _batches(self.options.client, _as_arrow(request.route)):
                    columns = [self._column(batch, request, field) for field in wanted]
                    yield pa.RecordBatch.from_arrays(columns, schema=wanted)
            except AfterglowError as error:
                if error.status != 404:
                    raise
                if not self.options.ignores_missing:
                    raise AfterglowError(f'{error}. The option "ignoreMissing" passes over these.', 404) from None

    @staticmethod
    def _column(batch: pa.RecordBatch, request: Request, field: pa.Field) -> pa.Array:
        if request.ids and field.name in ID_COLUMNS:
            return pa.repeat(pa.scalar(request.ids[ID_COLUMNS.index(field.name)], field.type), batch.num_rows)
        if field.name not in batch.schema.names:
            raise AfterglowError(f'{request.route} has no column "{field.name}", but {", ".join(batch.schema.names)}')
        return batch.column(field.name).cast(field.type)  # Spark's times are microseconds


class BatchReader(_PartitionReader, DataSourceReader):
    def partitions(self) -> list[Partition]:
        options, client = self.options, self.options.client
        options.refuse(FOR_STREAMS, "a batch read")
        client.wait_for_listing()
        if options.resource.is_per_application:
            return [
                Partition([_request_for(options, app["id"], each.get("attemptId")) for each in app["attempts"]])
                for app in self._applications()
            ]
        options.refuse(FOR_BATCHES, f'the resource "{options.resource.route}", whose own query can filter')
        if options.resource.route == "feed":
            end = latest_offset(client)
            return _feed_partitions(Offset(end.feed, 0), end)
        return [Partition([Request(options.resource.route)])]

    def _applications(self) -> Iterator[Any]:
        options, app_ids = self.options, self.options.app_ids
        if app_ids is None:
            yield from options.client.json(f"applications?{urlencode(options.filters)}")
            return
        options.refuse(FILTERS, "applications that are named")
        for app_id in app_ids:
            try:
                yield options.client.json(attempt_path(app_id))
            except AfterglowError as error:
                if error.status != 404 or not options.ignores_missing:
                    raise


class StreamReader(FeedOffsets, _PartitionReader, DataSourceStreamReader):
    def __init__(self, options: Options, schema: StructType) -> None:
        if not options.resource.is_per_application and options.resource.route != "feed":
            raise AfterglowError(
                f'a stream reads "feed" or a resource of each application, not "{options.resource.route}"'
            )
        FeedOffsets.__init__(self, options)
        _PartitionReader.__init__(self, options, schema)

    def partitions(self, start: Checkpoint, end: Checkpoint) -> list[Partition]:
        first, last = self.plan(start, end)
        if not self.options.resource.is_per_application:
            return _feed_partitions(first, last)
        partitions = []
        for entry in entries(self.options.client, first, last):
            if entry.log_bytes is None:
                logging.getLogger(__name__).warning("passing over %r, whose log has been deleted", entry.app_id)
            else:
                partitions.append(Partition([_request_for(self.options, entry.app_id, entry.attempt_id)]))
        return partitions


class AfterglowDataSource(DataSource):
    """The rows of one resource of many applications. docs/guides/pyspark.md lists the options."""

    @classmethod
    def name(cls) -> str:
        return "afterglow"

    def schema(self) -> StructType:
        options = Options(self.options)
        resource = options.resource
        route = _request_for(options, "any", None).route if resource.is_per_application else resource.route
        try:
            with options.client.open(_as_arrow(route, "schemaOnly=true")) as answer:
                fields = from_arrow_schema(pa.ipc.open_stream(answer).schema).fields
        except AfterglowError as error:
            raise AfterglowError(f'cannot read the resource "{resource.route}": {error}', error.status) from None
        except pa.ArrowException:
            raise AfterglowError(f"{options.client.url} did not answer in Arrow: is it an afterglow server?") from None
        ids = [StructField(name, StringType()) for name in ID_COLUMNS if resource.is_per_application]
        return StructType([*ids, *fields])

    def reader(self, schema: StructType) -> BatchReader:
        return BatchReader(Options(self.options), schema)

    def streamReader(self, schema: StructType) -> StreamReader:
        return StreamReader(Options(self.options), schema)
