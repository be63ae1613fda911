# Written by afterglow from its route table. To refresh the copy in schemas/:
#   build/afterglow get samples/app-tiny /api/v1/openapi.yaml > schemas/openapi.yaml
openapi: 3.1.0
info:
  title: afterglow
  version: v1
  description: The REST API of Spark's History Server, and afterglow's additions to it.
servers:
  - url: /api/v1
paths:
  /version:
    get:
      summary: "The version of Spark whose History Server this one answers as"
      operationId: getVersion
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/VersionInfo"}}
        default: {$ref: "#/components/responses/Error"}
  /applications:
    get:
      summary: "The applications, by end time descending, with running ones last"
      operationId: getApplications
      parameters:
        - name: "status"
          description: "Of the newest attempt"
          in: query
          schema: {type: array, items: {type: string, enum: ["COMPLETED", "RUNNING"]}}
        - name: "minDate"
          description: "The earliest start"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"], default: "2010-01-01"}
        - name: "maxDate"
          description: "The latest start"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"], default: "3000-01-01"}
        - name: "minEndDate"
          description: "The earliest end"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"], default: "2010-01-01"}
        - name: "maxEndDate"
          description: "The latest end; one in the past leaves out running ones"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"], default: "3000-01-01"}
        - name: "limit"
          description: "How many at most"
          in: query
          schema: {type: integer, format: int64}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ApplicationInfo"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}:
    get:
      summary: "One application, with its newest attempt first"
      operationId: getApplicationsByAppId
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ApplicationInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}:
    get:
      summary: "One attempt"
      operationId: getApplicationsByAppIdByAttemptId
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ApplicationAttemptInfo"}}
        default: {$ref: "#/components/responses/Error"}
  /search:
    get:
      summary: "Attempts with their outcomes: filtered, sorted and paged"
      operationId: getSearch
      parameters:
        - name: "text"
          description: "Words, each of which is in the id, name, job, user or latest failure"
          in: query
          schema: {type: string}
        - name: "team"
          description: "Exactly this team"
          in: query
          schema: {type: string}
        - name: "user"
          description: "Exactly this user"
          in: query
          schema: {type: string}
        - name: "job"
          description: "Exactly this job"
          in: query
          schema: {type: string}
        - name: "id"
          description: "Exactly this application"
          in: query
          schema: {type: string}
        - name: "name"
          description: "Exactly this name"
          in: query
          schema: {type: string}
        - name: "finding"
          description: "Only runs with this kind of finding"
          in: query
          schema: {type: string, enum: ["dataSkew", "slowHost", "stragglers", "spill", "gcPressure", "outOfMemory", "lostExecutors", "wastedWork", "idleExecutors", "driverGaps", "tooFewPartitions", "tooManyPartitions", "smallFilesRead", "smallFilesWritten", "largeBroadcast", "explodingJoin", "unusedMemory", "streamBehind", "hungTask", "pythonUdf", "repeatedWork", "noPruning", "unpushedFilter", "narrowRepartition", "fileListing", "missedBroadcast", "crossJoin", "globalWindow", "unusedCache", "evictedCache", "unusedOffHeap", "executorWait", "coreWait"]}
        - name: "table"
          description: "Only runs that read or wrote exactly this table or path"
          in: query
          schema: {type: string}
        - name: "latest"
          description: "Of each job, only its latest run"
          in: query
          schema: {type: boolean, default: false}
        - name: "from"
          description: "Only what still ran at this time or later"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "to"
          description: "Only what had started by this time"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "outcome"
          description: "Any of these"
          in: query
          schema: {type: array, items: {type: string, enum: ["succeeded", "succeededWithFailedJobs", "failed", "running", "abandoned", "unknown"]}}
        - name: "sortBy"
          description: "Without an end, the last event stands for it"
          in: query
          schema: {type: string, enum: ["endTime", "startTime", "duration", "logBytes", "id", "name", "sparkUser"], default: "endTime"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["desc", "asc"], default: "desc"}
        - name: "offset"
          description: "How many to pass over"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "limit"
          description: "How many at most, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/SearchPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /feed:
    get:
      summary: "Complete and abandoned attempts, in the order in which they were found"
      operationId: getFeed
      parameters:
        - name: "after"
          description: "An offset from an earlier answer; without one, the feed from its start"
          in: query
          schema: {type: string}
        - name: "limit"
          description: "How many at most; a page never has more than 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 1000}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/FeedPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /compare:
    get:
      summary: "What changed from one run to another"
      operationId: getCompare
      parameters:
        - name: "after"
          description: "The id of the application in question"
          in: query
          required: true
          schema: {type: string}
        - name: "afterAttempt"
          description: "Its attempt; by default the newest"
          in: query
          schema: {type: string}
        - name: "before"
          description: "The one to compare it with; by default the last good run of its job"
          in: query
          schema: {type: string}
        - name: "beforeAttempt"
          description: "Its attempt; by default the newest"
          in: query
          schema: {type: string}
        - name: "limit"
          description: "How many queries or stages in each list, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 100}
        - name: "unchanged"
          description: "Also list the pairs that have not changed"
          in: query
          schema: {type: boolean, default: false}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["totals", "command", "versions", "settings", "queries.pairs", "queries.onlyBefore.items", "queries.onlyAfter.items", "stages.pairs", "stages.onlyBefore.items", "stages.onlyAfter.items"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Comparison"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/gate:
    get:
      summary: "Whether the run succeeded and kept within its budgets"
      operationId: getGateOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "failIf"
          description: "Budgets between commas, such as duration>30% or new:dataSkew"
          in: query
          schema: {type: string}
        - name: "baseline"
          description: "Which good runs of its job to measure it by"
          in: query
          schema: {type: string, enum: ["median", "last", "pinned"], default: "median"}
        - name: "runs"
          description: "How many good runs the median is of, up to 50"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 7}
        - name: "before"
          description: "The id of an application to pin as the baseline"
          in: query
          schema: {type: string}
        - name: "beforeAttempt"
          description: "Its attempt; by default the newest"
          in: query
          schema: {type: string}
        - name: "allowFirstRun"
          description: "Skip the relative budgets if there is no baseline"
          in: query
          schema: {type: boolean, default: false}
        - name: "limit"
          description: "How many queries or stages in each list, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 10}
        - name: "unchanged"
          description: "Also list the pairs that have not changed"
          in: query
          schema: {type: boolean, default: false}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["checks", "baseline.runs", "baseline.passedOver", "comparison.totals", "comparison.command", "comparison.versions", "comparison.settings", "comparison.queries.pairs", "comparison.queries.onlyBefore.items", "comparison.queries.onlyAfter.items", "comparison.stages.pairs", "comparison.stages.onlyBefore.items", "comparison.stages.onlyAfter.items"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Gate"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/gate:
    get:
      summary: "Whether the run succeeded and kept within its budgets"
      operationId: getGateOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "failIf"
          description: "Budgets between commas, such as duration>30% or new:dataSkew"
          in: query
          schema: {type: string}
        - name: "baseline"
          description: "Which good runs of its job to measure it by"
          in: query
          schema: {type: string, enum: ["median", "last", "pinned"], default: "median"}
        - name: "runs"
          description: "How many good runs the median is of, up to 50"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 7}
        - name: "before"
          description: "The id of an application to pin as the baseline"
          in: query
          schema: {type: string}
        - name: "beforeAttempt"
          description: "Its attempt; by default the newest"
          in: query
          schema: {type: string}
        - name: "allowFirstRun"
          description: "Skip the relative budgets if there is no baseline"
          in: query
          schema: {type: boolean, default: false}
        - name: "limit"
          description: "How many queries or stages in each list, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 10}
        - name: "unchanged"
          description: "Also list the pairs that have not changed"
          in: query
          schema: {type: boolean, default: false}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["checks", "baseline.runs", "baseline.passedOver", "comparison.totals", "comparison.command", "comparison.versions", "comparison.settings", "comparison.queries.pairs", "comparison.queries.onlyBefore.items", "comparison.queries.onlyAfter.items", "comparison.stages.pairs", "comparison.stages.onlyBefore.items", "comparison.stages.onlyAfter.items"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Gate"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /fleet:
    get:
      summary: "Cost, waste, failures and findings by team, user, job, name and day, and what to mend first"
      operationId: getFleet
      parameters:
        - name: "user"
          description: "Exactly this user"
          in: query
          schema: {type: string}
        - name: "team"
          description: "Exactly this team"
          in: query
          schema: {type: string}
        - name: "job"
          description: "Exactly this job; `fleet` then gives the trend of its runs"
          in: query
          schema: {type: string}
        - name: "name"
          description: "Exactly this application name; the trend is of its newest run's job"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only what started at this time or later"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "to"
          description: "Only what started before this time"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "sortBy"
          description: "Of teams, users, jobs and names, largest first"
          in: query
          schema: {type: string, enum: ["coreHours", "cost", "waste", "failures", "applications"], default: "coreHours"}
        - name: "limit"
          description: "How many in each list, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["totals.findings", "priorities.items", "teams.items", "users.items", "jobs.items", "names.items", "days.items", "regressions.items", "trend.drift", "trend.runs"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Fleet"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /fleet/chargeback:
    get:
      summary: "Resource hours and cost by month, team and user"
      operationId: getFleetChargeback
      parameters:
        - name: "user"
          description: "Exactly this user"
          in: query
          schema: {type: string}
        - name: "team"
          description: "Exactly this team"
          in: query
          schema: {type: string}
        - name: "job"
          description: "Exactly this job; `fleet` then gives the trend of its runs"
          in: query
          schema: {type: string}
        - name: "name"
          description: "Exactly this application name; the trend is of its newest run's job"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only what started at this time or later"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "to"
          description: "Only what started before this time"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Chargeback"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /query:
    get:
      summary: "The rows of one SQL statement over all runs"
      operationId: getQuery
      parameters:
        - name: "sql"
          description: "A SELECT in SQLite's dialect"
          in: query
          required: true
          schema: {type: string}
        - name: "limit"
          description: "Stop after so many rows"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "timeout"
          description: "Give up after so many milliseconds, up to 60000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 10000}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {type: object, additionalProperties: {}}}}
        default: {$ref: "#/components/responses/Error"}
  /query/schema:
    get:
      summary: "The tables and columns that SQL can read, and the standard questions"
      operationId: getQuerySchema
      parameters:
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["tables", "questions"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/QuerySchema"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /news:
    get:
      summary: "Jobs that began to fail, got slower or dearer, or stopped running; new errors; bad hosts"
      operationId: getNews
      parameters:
        - name: "from"
          description: "The span's start; without it, a week before its end"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "to"
          description: "The span's end; without it, now"
          in: query
          schema: {type: string, examples: ["2026-02-03", "2026-02-03T16:42:59.720GMT"]}
        - name: "kind"
          description: "Only news of these kinds"
          in: query
          schema: {type: array, items: {type: string, enum: ["failing", "stopped", "badHost", "slower", "dearer", "newError"]}}
        - name: "job"
          description: "Only what concerns exactly this job"
          in: query
          schema: {type: string}
        - name: "team"
          description: "Only what concerns exactly this team"
          in: query
          schema: {type: string}
        - name: "limit"
          description: "How many items, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/News"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/replay:
    get:
      summary: "How far the replay is and what it had to skip, without waiting for it"
      operationId: getReplayOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "start"
          description: "Whether to start the replay if the log has no store"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["report.problems", "report.unknownEvents"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ReplayStatus"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/replay:
    get:
      summary: "How far the replay is and what it had to skip, without waiting for it"
      operationId: getReplayOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "start"
          description: "Whether to start the replay if the log has no store"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["report.problems", "report.unknownEvents"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ReplayStatus"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /summaries:
    get:
      summary: "How many of the attempts that have stopped growing are summarised, and how many could not be"
      operationId: getSummaries
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/SummaryProgress"}}
        default: {$ref: "#/components/responses/Error"}
  /unreadable:
    get:
      summary: "The files that look like event logs but cannot be listed, and why"
      operationId: getUnreadable
      parameters:
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/UnreadableLog"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/jobs:
    get:
      summary: "All jobs, newest first"
      operationId: getJobsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "status"
          description: "Only jobs in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "SUCCEEDED", "FAILED", "UNKNOWN"]}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/JobData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/jobs:
    get:
      summary: "All jobs, newest first"
      operationId: getJobsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "status"
          description: "Only jobs in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "SUCCEEDED", "FAILED", "UNKNOWN"]}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/JobData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/jobs/{jobId}:
    get:
      summary: "One job"
      operationId: getJobsByJobIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobData"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/jobs/{jobId}:
    get:
      summary: "One job"
      operationId: getJobsByJobIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobData"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages:
    get:
      summary: "All stage attempts, newest first"
      operationId: getStagesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "status"
          description: "Only stages in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["PENDING", "ACTIVE", "COMPLETE", "FAILED", "SKIPPED"]}}
        - name: "details"
          description: "Add every task, and each executor's totals"
          in: query
          schema: {type: boolean, default: false}
        - name: "taskStatus"
          description: "With details, only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "withSummaries"
          description: "Add quantiles over tasks and over executors"
          in: query
          schema: {type: boolean, default: false}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.0,0.25,0.5,0.75,1.0"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StageData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages:
    get:
      summary: "All stage attempts, newest first"
      operationId: getStagesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "status"
          description: "Only stages in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["PENDING", "ACTIVE", "COMPLETE", "FAILED", "SKIPPED"]}}
        - name: "details"
          description: "Add every task, and each executor's totals"
          in: query
          schema: {type: boolean, default: false}
        - name: "taskStatus"
          description: "With details, only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "withSummaries"
          description: "Add quantiles over tasks and over executors"
          in: query
          schema: {type: boolean, default: false}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.0,0.25,0.5,0.75,1.0"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StageData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}:
    get:
      summary: "The attempts of one stage"
      operationId: getStagesByStageIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "details"
          description: "Add every task, and each executor's totals"
          in: query
          schema: {type: boolean, default: true}
        - name: "taskStatus"
          description: "With details, only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "withSummaries"
          description: "Add quantiles over tasks and over executors"
          in: query
          schema: {type: boolean, default: false}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.0,0.25,0.5,0.75,1.0"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StageData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}:
    get:
      summary: "The attempts of one stage"
      operationId: getStagesByStageIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "details"
          description: "Add every task, and each executor's totals"
          in: query
          schema: {type: boolean, default: true}
        - name: "taskStatus"
          description: "With details, only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "withSummaries"
          description: "Add quantiles over tasks and over executors"
          in: query
          schema: {type: boolean, default: false}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.0,0.25,0.5,0.75,1.0"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StageData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}:
    get:
      summary: "One stage attempt"
      operationId: getStagesByStageIdByStageAttemptIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "details"
          description: "Add every task, and each executor's totals"
          in: query
          schema: {type: boolean, default: true}
        - name: "taskStatus"
          description: "With details, only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "withSummaries"
          description: "Add quantiles over tasks and over executors"
          in: query
          schema: {type: boolean, default: false}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.0,0.25,0.5,0.75,1.0"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["accumulatorUpdates"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StageData"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}:
    get:
      summary: "One stage attempt"
      operationId: getStagesByStageIdByStageAttemptIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "details"
          description: "Add every task, and each executor's totals"
          in: query
          schema: {type: boolean, default: true}
        - name: "taskStatus"
          description: "With details, only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "withSummaries"
          description: "Add quantiles over tasks and over executors"
          in: query
          schema: {type: boolean, default: false}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.0,0.25,0.5,0.75,1.0"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["accumulatorUpdates"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StageData"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/taskList:
    get:
      summary: "A page of a stage attempt's tasks"
      operationId: getStagesByStageIdByStageAttemptIdTaskListOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 20}
        - name: "sortBy"
          description: "The order: by task id or by executor run time"
          in: query
          schema: {type: string, enum: ["ID", "runtime", "-runtime", "INCREASING_RUNTIME", "DECREASING_RUNTIME"], default: "ID"}
        - name: "status"
          description: "Only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TaskData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/taskList:
    get:
      summary: "A page of a stage attempt's tasks"
      operationId: getStagesByStageIdByStageAttemptIdTaskListOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 20}
        - name: "sortBy"
          description: "The order: by task id or by executor run time"
          in: query
          schema: {type: string, enum: ["ID", "runtime", "-runtime", "INCREASING_RUNTIME", "DECREASING_RUNTIME"], default: "ID"}
        - name: "status"
          description: "Only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TaskData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/taskSummary:
    get:
      summary: "Quantiles of the metrics of a stage attempt's tasks"
      operationId: getStagesByStageIdByStageAttemptIdTaskSummaryOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.05,0.25,0.5,0.75,0.95"}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskMetricDistributions"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/taskSummary:
    get:
      summary: "Quantiles of the metrics of a stage attempt's tasks"
      operationId: getStagesByStageIdByStageAttemptIdTaskSummaryOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0.05,0.25,0.5,0.75,0.95"}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskMetricDistributions"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/taskTable:
    get:
      summary: "A page of tasks, sorted by any column and searched by text"
      operationId: getStagesByStageIdByStageAttemptIdTaskTableOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "numTasks"
          description: "Echoed as recordsTotal; a search covers this many tasks"
          in: query
          required: true
          schema: {type: integer, format: int64, minimum: 0}
        - name: "columnNameToSort"
          description: "The column to sort by"
          in: query
          required: true
          schema: {type: string, enum: ["ID", "Index", "Logs", "Attempt", "Status", "Locality Level", "Executor ID", "Host", "Launch Time", "Duration", "Scheduler Delay", "Task Deserialization Time", "GC Time", "Result Serialization Time", "Getting Result Time", "Peak Execution Memory", "Accumulators", "Errors", "Spill (Memory)", "Spill (Disk)", "Shuffle Read Fetch Wait Time", "Shuffle Remote Reads", "Shuffle Write Time", "Input Size / Records", "Output Size / Records", "Shuffle Read Size / Records", "Shuffle Write Size / Records"]}
        - name: "start"
          description: "How many to skip"
          in: query
          required: true
          schema: {type: integer, format: int64, minimum: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          required: true
          schema: {type: integer, format: int64, minimum: -1}
        - name: "order[0][dir]"
          description: "asc ascends; anything else descends"
          in: query
          schema: {type: string}
        - name: "search[value]"
          description: "Only tasks with this text in a cell, in any case"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskTable"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/taskTable:
    get:
      summary: "A page of tasks, sorted by any column and searched by text"
      operationId: getStagesByStageIdByStageAttemptIdTaskTableOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "numTasks"
          description: "Echoed as recordsTotal; a search covers this many tasks"
          in: query
          required: true
          schema: {type: integer, format: int64, minimum: 0}
        - name: "columnNameToSort"
          description: "The column to sort by"
          in: query
          required: true
          schema: {type: string, enum: ["ID", "Index", "Logs", "Attempt", "Status", "Locality Level", "Executor ID", "Host", "Launch Time", "Duration", "Scheduler Delay", "Task Deserialization Time", "GC Time", "Result Serialization Time", "Getting Result Time", "Peak Execution Memory", "Accumulators", "Errors", "Spill (Memory)", "Spill (Disk)", "Shuffle Read Fetch Wait Time", "Shuffle Remote Reads", "Shuffle Write Time", "Input Size / Records", "Output Size / Records", "Shuffle Read Size / Records", "Shuffle Write Size / Records"]}
        - name: "start"
          description: "How many to skip"
          in: query
          required: true
          schema: {type: integer, format: int64, minimum: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          required: true
          schema: {type: integer, format: int64, minimum: -1}
        - name: "order[0][dir]"
          description: "asc ascends; anything else descends"
          in: query
          schema: {type: string}
        - name: "search[value]"
          description: "Only tasks with this text in a cell, in any case"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskTable"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/executors:
    get:
      summary: "The executors that were never removed"
      operationId: getExecutorsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutorSummary"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/executors:
    get:
      summary: "The executors that were never removed"
      operationId: getExecutorsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutorSummary"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/allexecutors:
    get:
      summary: "All executors"
      operationId: getAllexecutorsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutorSummary"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/allexecutors:
    get:
      summary: "All executors"
      operationId: getAllexecutorsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutorSummary"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/allmiscellaneousprocess:
    get:
      summary: "Other processes, such as YARN's application master"
      operationId: getAllmiscellaneousprocessOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ProcessSummary"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/allmiscellaneousprocess:
    get:
      summary: "Other processes, such as YARN's application master"
      operationId: getAllmiscellaneousprocessOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ProcessSummary"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/executors/{executorId}/threads:
    get:
      summary: "Always refused: only a live driver has thread dumps"
      operationId: getExecutorsByExecutorIdThreadsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: executorId, in: path, required: true, schema: {type: string}}
      responses:
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/executors/{executorId}/threads:
    get:
      summary: "Always refused: only a live driver has thread dumps"
      operationId: getExecutorsByExecutorIdThreadsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: executorId, in: path, required: true, schema: {type: string}}
      responses:
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/threads:
    get:
      summary: "Always refused: only a live driver has thread dumps"
      operationId: getThreadsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "taskId"
          description: "The task"
          in: query
          schema: {type: integer, format: int64}
        - name: "executorId"
          description: "Its executor"
          in: query
          schema: {type: string}
      responses:
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/threads:
    get:
      summary: "Always refused: only a live driver has thread dumps"
      operationId: getThreadsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "taskId"
          description: "The task"
          in: query
          schema: {type: integer, format: int64}
        - name: "executorId"
          description: "Its executor"
          in: query
          schema: {type: string}
      responses:
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/storage/rdd:
    get:
      summary: "The RDDs that have cached partitions; empty unless block updates were logged"
      operationId: getStorageRddOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/RDDStorageInfo"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/storage/rdd:
    get:
      summary: "The RDDs that have cached partitions; empty unless block updates were logged"
      operationId: getStorageRddOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/RDDStorageInfo"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/storage/rdd/{rddId}:
    get:
      summary: "One persisted RDD"
      operationId: getStorageRddByRddIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: rddId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["dataDistribution", "partitions"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/RDDStorageInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/storage/rdd/{rddId}:
    get:
      summary: "One persisted RDD"
      operationId: getStorageRddByRddIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: rddId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["dataDistribution", "partitions"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/RDDStorageInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/environment:
    get:
      summary: "Settings, with secrets redacted, and resource profiles"
      operationId: getEnvironmentOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["resourceProfiles"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ApplicationEnvironmentInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/environment:
    get:
      summary: "Settings, with secrets redacted, and resource profiles"
      operationId: getEnvironmentOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["resourceProfiles"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ApplicationEnvironmentInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming/{resource}:
    get:
      summary: "Always refused: DStreams leave nothing in an event log"
      operationId: getStreamingByResourceOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: resource, in: path, required: true, schema: {type: string}}
      responses:
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming/{resource}:
    get:
      summary: "Always refused: DStreams leave nothing in an event log"
      operationId: getStreamingByResourceOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: resource, in: path, required: true, schema: {type: string}}
      responses:
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql:
    get:
      summary: "A page of SQL executions, by id"
      operationId: getSqlOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all. The default is 20, or all for a log of Spark 4.2 or later"
          in: query
          schema: {type: integer, format: int64, minimum: -1}
        - name: "details"
          description: "Give the plan's nodes, with their metrics, and edges"
          in: query
          schema: {type: boolean, default: true}
        - name: "planDescription"
          description: "Give the plan as text"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutionData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql:
    get:
      summary: "A page of SQL executions, by id"
      operationId: getSqlOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all. The default is 20, or all for a log of Spark 4.2 or later"
          in: query
          schema: {type: integer, format: int64, minimum: -1}
        - name: "details"
          description: "Give the plan's nodes, with their metrics, and edges"
          in: query
          schema: {type: boolean, default: true}
        - name: "planDescription"
          description: "Give the plan as text"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutionData"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql/{executionId}:
    get:
      summary: "One SQL execution"
      operationId: getSqlByExecutionIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "details"
          description: "Give the plan's nodes, with their metrics, and edges"
          in: query
          schema: {type: boolean, default: true}
        - name: "planDescription"
          description: "Give the plan as text"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["nodes", "edges"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutionData"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql/{executionId}:
    get:
      summary: "One SQL execution"
      operationId: getSqlByExecutionIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "details"
          description: "Give the plan's nodes, with their metrics, and edges"
          in: query
          schema: {type: boolean, default: true}
        - name: "planDescription"
          description: "Give the plan as text"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["nodes", "edges"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutionData"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql/sqlTable:
    get:
      summary: "A page of SQL executions, sorted by any column and searched by text"
      operationId: getSqlSqlTableOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "draw"
          description: "Echoed"
          in: query
          schema: {type: integer, format: int64, default: 0}
        - name: "start"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; 0 or less for all"
          in: query
          schema: {type: integer, format: int64, default: 20}
        - name: "search[value]"
          description: "Only those with this text in the id, status or description"
          in: query
          schema: {type: string}
        - name: "status"
          description: "Only those that are RUNNING, COMPLETED or FAILED"
          in: query
          schema: {type: string}
        - name: "order[0][column]"
          description: "The N of the parameter columns[N][name], which is id, status, description, submissionTime or duration"
          in: query
          schema: {type: integer, format: int64}
        - name: "order[0][dir]"
          description: "asc ascends; anything else descends"
          in: query
          schema: {type: string}
        - name: "groupSubExecution"
          description: "Put each execution under its root"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutionTable"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql/sqlTable:
    get:
      summary: "A page of SQL executions, sorted by any column and searched by text"
      operationId: getSqlSqlTableOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "draw"
          description: "Echoed"
          in: query
          schema: {type: integer, format: int64, default: 0}
        - name: "start"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; 0 or less for all"
          in: query
          schema: {type: integer, format: int64, default: 20}
        - name: "search[value]"
          description: "Only those with this text in the id, status or description"
          in: query
          schema: {type: string}
        - name: "status"
          description: "Only those that are RUNNING, COMPLETED or FAILED"
          in: query
          schema: {type: string}
        - name: "order[0][column]"
          description: "The N of the parameter columns[N][name], which is id, status, description, submissionTime or duration"
          in: query
          schema: {type: integer, format: int64}
        - name: "order[0][dir]"
          description: "asc ascends; anything else descends"
          in: query
          schema: {type: string}
        - name: "groupSubExecution"
          description: "Put each execution under its root"
          in: query
          schema: {type: boolean, default: true}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutionTable"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/jobs/{jobId}/detail:
    get:
      summary: "Why a job failed, and the query, operation or batch that started it"
      operationId: getJobsByJobIdDetailOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobDetail"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/jobs/{jobId}/detail:
    get:
      summary: "Why a job failed, and the query, operation or batch that started it"
      operationId: getJobsByJobIdDetailOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobDetail"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/detail:
    get:
      summary: "A stage's jobs, and the plan nodes that ran in it"
      operationId: getStagesByStageIdDetailOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["sql"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StageDetail"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/detail:
    get:
      summary: "A stage's jobs, and the plan nodes that ran in it"
      operationId: getStagesByStageIdDetailOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["sql"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StageDetail"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/executors/summaries:
    get:
      summary: "A page of the executors, each with what its tasks did"
      operationId: getExecutorsSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "A number or a text of each item, with dots for what is nested"
          in: query
          schema: {type: string, default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "asc"}
        - name: "status"
          description: "Only these"
          in: query
          schema: {type: array, items: {type: string, enum: ["alive", "removed", "excluded"]}}
        - name: "executorId"
          description: "Only this one"
          in: query
          schema: {type: string}
        - name: "text"
          description: "Only the one with this id, and those with these words in their address or reason for removal"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutorPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/executors/summaries:
    get:
      summary: "A page of the executors, each with what its tasks did"
      operationId: getExecutorsSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "A number or a text of each item, with dots for what is nested"
          in: query
          schema: {type: string, default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "asc"}
        - name: "status"
          description: "Only these"
          in: query
          schema: {type: array, items: {type: string, enum: ["alive", "removed", "excluded"]}}
        - name: "executorId"
          description: "Only this one"
          in: query
          schema: {type: string}
        - name: "text"
          description: "Only the one with this id, and those with these words in their address or reason for removal"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutorPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/storage/summaries:
    get:
      summary: "The RDDs that have cached partitions, without those partitions"
      operationId: getStorageSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/RDDStorageInfo"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/storage/summaries:
    get:
      summary: "The RDDs that have cached partitions, without those partitions"
      operationId: getStorageSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/RDDStorageInfo"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/storage/rdd/{rddId}/blocks:
    get:
      summary: "One persisted RDD, with a page of its numCachedPartitions partitions"
      operationId: getStorageRddByRddIdBlocksOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: rddId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "A number or a text of each item, with dots for what is nested"
          in: query
          schema: {type: string, default: "blockName"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "asc"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["dataDistribution", "partitions"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/RDDStorageInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/storage/rdd/{rddId}/blocks:
    get:
      summary: "One persisted RDD, with a page of its numCachedPartitions partitions"
      operationId: getStorageRddByRddIdBlocksOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: rddId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "A number or a text of each item, with dots for what is nested"
          in: query
          schema: {type: string, default: "blockName"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "asc"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["dataDistribution", "partitions"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/RDDStorageInfo"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/contents:
    get:
      summary: "Which kinds of events the log has"
      operationId: getContentsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Contents"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/contents:
    get:
      summary: "Which kinds of events the log has"
      operationId: getContentsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Contents"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/overview:
    get:
      summary: "What failed, where the time went, and whether events are missing"
      operationId: getOverviewOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["taskErrors"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Overview"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/overview:
    get:
      summary: "What failed, where the time went, and whether events are missing"
      operationId: getOverviewOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["taskErrors"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Overview"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/pools:
    get:
      summary: "The scheduler pools that ran stages"
      operationId: getPoolsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/SchedulerPool"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/pools:
    get:
      summary: "The scheduler pools that ran stages"
      operationId: getPoolsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/SchedulerPool"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/executors/work:
    get:
      summary: "What each executor's tasks did, with each attempt counted once"
      operationId: getExecutorsWorkOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutorWork"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/executors/work:
    get:
      summary: "What each executor's tasks did, with each attempt counted once"
      operationId: getExecutorsWorkOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ExecutorWork"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/search:
    get:
      summary: "The tasks, stages, jobs, SQL executions and executors that have a text"
      operationId: getSearchOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "text"
          description: "An id, or part of an error, host, name, call site, user or SQL text"
          in: query
          required: true
          schema: {type: string}
        - name: "limit"
          description: "How many of each kind, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 20}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Matches"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/search:
    get:
      summary: "The tasks, stages, jobs, SQL executions and executors that have a text"
      operationId: getSearchOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "text"
          description: "An id, or part of an error, host, name, call site, user or SQL text"
          in: query
          required: true
          schema: {type: string}
        - name: "limit"
          description: "How many of each kind, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 20}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Matches"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/diagnosis:
    get:
      summary: "The root cause of a failure, errors by kind, findings, the critical path and core time"
      operationId: getDiagnosisOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["rootCause.executors", "errorGroups", "timeline", "findings", "findingTotals", "profile.operators", "profile.tables", "profile.callSites", "tables", "criticalPath.steps"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Diagnosis"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/diagnosis:
    get:
      summary: "The root cause of a failure, errors by kind, findings, the critical path and core time"
      operationId: getDiagnosisOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["rootCause.executors", "errorGroups", "timeline", "findings", "findingTotals", "profile.operators", "profile.tables", "profile.callSites", "tables", "criticalPath.steps"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Diagnosis"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/diagnosis/text:
    get:
      summary: "The diagnosis as text, for a ticket"
      operationId: getDiagnosisTextOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            "text/plain;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/diagnosis/text:
    get:
      summary: "The diagnosis as text, for a ticket"
      operationId: getDiagnosisTextOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            "text/plain;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/report:
    get:
      summary: "The diagnosis, tables, costliest stages and longest plans as one HTML file that needs no server"
      operationId: getReportOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            "text/html;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/report:
    get:
      summary: "The diagnosis, tables, costliest stages and longest plans as one HTML file that needs no server"
      operationId: getReportOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            "text/html;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/cost:
    get:
      summary: "Resource hours and cost, and the share of each query, job and user"
      operationId: getCostOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "limit"
          description: "How many in each list, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["queries", "jobs", "users"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/RunCost"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/cost:
    get:
      summary: "Resource hours and cost, and the share of each query, job and user"
      operationId: getCostOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "limit"
          description: "How many in each list, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["queries", "jobs", "users"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/RunCost"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/whatif:
    get:
      summary: "The run's time and cost at another size, or without a size the whole curve"
      operationId: getWhatifOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "cores"
          description: "Cores in all; with `executors`, those of each"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "executors"
          description: "How many executors"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "deadline"
          description: "How long the run may take: milliseconds, or such as 30m"
          in: query
          schema: {type: string}
        - name: "mend"
          description: "Kinds of finding to take as mended, with commas between"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["curve", "runs"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/WhatIf"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/whatif:
    get:
      summary: "The run's time and cost at another size, or without a size the whole curve"
      operationId: getWhatifOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "cores"
          description: "Cores in all; with `executors`, those of each"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "executors"
          description: "How many executors"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "deadline"
          description: "How long the run may take: milliseconds, or such as 30m"
          in: query
          schema: {type: string}
        - name: "mend"
          description: "Kinds of finding to take as mended, with commas between"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["curve", "runs"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/WhatIf"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/tune:
    get:
      summary: "Settings for the next run, each with its reason, and the predicted time and cost"
      operationId: getTuneOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "goal"
          description: "What to gain; cost, unless there is a deadline"
          in: query
          schema: {type: string, enum: ["cost", "time", "deadline"]}
        - name: "deadline"
          description: "How long the run may take: milliseconds, or such as 30m"
          in: query
          schema: {type: string}
        - name: "followUps"
          description: "Also tell how the advice turned out, for this run and the one before"
          in: query
          schema: {type: boolean, default: false}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["settings", "followUps"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Tuning"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/tune:
    get:
      summary: "Settings for the next run, each with its reason, and the predicted time and cost"
      operationId: getTuneOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "goal"
          description: "What to gain; cost, unless there is a deadline"
          in: query
          schema: {type: string, enum: ["cost", "time", "deadline"]}
        - name: "deadline"
          description: "How long the run may take: milliseconds, or such as 30m"
          in: query
          schema: {type: string}
        - name: "followUps"
          description: "Also tell how the advice turned out, for this run and the one before"
          in: query
          schema: {type: boolean, default: false}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["settings", "followUps"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Tuning"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/tune/text:
    get:
      summary: "The same as text, as --conf lines or as a properties file"
      operationId: getTuneTextOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "goal"
          description: "What to gain; cost, unless there is a deadline"
          in: query
          schema: {type: string, enum: ["cost", "time", "deadline"]}
        - name: "deadline"
          description: "How long the run may take: milliseconds, or such as 30m"
          in: query
          schema: {type: string}
        - name: "style"
          description: "Which of the three"
          in: query
          schema: {type: string, enum: ["text", "conf", "properties"], default: "text"}
      responses:
        "200":
          description: OK
          content:
            "text/plain;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/tune/text:
    get:
      summary: "The same as text, as --conf lines or as a properties file"
      operationId: getTuneTextOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "goal"
          description: "What to gain; cost, unless there is a deadline"
          in: query
          schema: {type: string, enum: ["cost", "time", "deadline"]}
        - name: "deadline"
          description: "How long the run may take: milliseconds, or such as 30m"
          in: query
          schema: {type: string}
        - name: "style"
          description: "Which of the three"
          in: query
          schema: {type: string, enum: ["text", "conf", "properties"], default: "text"}
      responses:
        "200":
          description: OK
          content:
            "text/plain;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql/{executionId}/detail:
    get:
      summary: "An SQL execution's error, settings and links, and what each of its operators is and did"
      operationId: getSqlByExecutionIdDetailOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["tables", "nodes", "edges", "firstPlan.nodes", "firstPlan.edges"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutionDetail"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql/{executionId}/detail:
    get:
      summary: "An SQL execution's error, settings and links, and what each of its operators is and did"
      operationId: getSqlByExecutionIdDetailOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["tables", "nodes", "edges", "firstPlan.nodes", "firstPlan.edges"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutionDetail"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/tables:
    get:
      summary: "The tables and paths that the run's queries read and wrote"
      operationId: getTablesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TableUse"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/tables:
    get:
      summary: "The tables and paths that the run's queries read and wrote"
      operationId: getTablesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TableUse"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/lineage:
    get:
      summary: "OpenLineage events for the start and end of each query that names a table or path"
      operationId: getLineageOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "namespace"
          description: "The namespace of the jobs, and of tables that have no path"
          in: query
          schema: {type: string, default: "default"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/LineageEvent"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/lineage:
    get:
      summary: "OpenLineage events for the start and end of each query that names a table or path"
      operationId: getLineageOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "namespace"
          description: "The namespace of the jobs, and of tables that have no path"
          in: query
          schema: {type: string, default: "default"}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/LineageEvent"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/jobs/summaries:
    get:
      summary: "A sorted, filtered page of jobs"
      operationId: getJobsSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "submissionTime", "duration", "name", "status", "tasks", "failedTasks"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "status"
          description: "Only those in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "SUCCEEDED", "FAILED", "UNKNOWN"]}}
        - name: "text"
          description: "Only those with this id, or with this text in any case"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "group"
          description: "Only this group's"
          in: query
          schema: {type: string}
        - name: "tag"
          description: "Only those with this tag"
          in: query
          schema: {type: string}
        - name: "sqlExecutionId"
          description: "Only this execution's"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/jobs/summaries:
    get:
      summary: "A sorted, filtered page of jobs"
      operationId: getJobsSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "submissionTime", "duration", "name", "status", "tasks", "failedTasks"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "status"
          description: "Only those in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "SUCCEEDED", "FAILED", "UNKNOWN"]}}
        - name: "text"
          description: "Only those with this id, or with this text in any case"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "group"
          description: "Only this group's"
          in: query
          schema: {type: string}
        - name: "tag"
          description: "Only those with this tag"
          in: query
          schema: {type: string}
        - name: "sqlExecutionId"
          description: "Only this execution's"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/jobs/{jobId}/summary:
    get:
      summary: "One job's true counts, user and SQL text"
      operationId: getJobsByJobIdSummaryOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobSummary"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/jobs/{jobId}/summary:
    get:
      summary: "One job's true counts, user and SQL text"
      operationId: getJobsByJobIdSummaryOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobSummary"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/jobs/{jobId}/graph:
    get:
      summary: "A job's stages, with their parents and RDDs"
      operationId: getJobsByJobIdGraphOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/JobStage"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/jobs/{jobId}/graph:
    get:
      summary: "A job's stages, with their parents and RDDs"
      operationId: getJobsByJobIdGraphOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: jobId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/JobStage"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/summaries:
    get:
      summary: "A sorted, filtered page of stage attempts"
      operationId: getStagesSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "submissionTime", "duration", "name", "status", "tasks", "failedTasks", "taskTime", "inputBytes", "outputBytes", "shuffleReadBytes", "shuffleWriteBytes", "diskBytesSpilled"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "status"
          description: "Only those in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["PENDING", "ACTIVE", "COMPLETE", "FAILED", "SKIPPED"]}}
        - name: "text"
          description: "Only those with this id, or with this text in any case"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "pool"
          description: "Only those that ran in this pool"
          in: query
          schema: {type: string}
        - name: "jobId"
          description: "Only this job's; a stage that it did not run shows as skipped"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StagePage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/summaries:
    get:
      summary: "A sorted, filtered page of stage attempts"
      operationId: getStagesSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "submissionTime", "duration", "name", "status", "tasks", "failedTasks", "taskTime", "inputBytes", "outputBytes", "shuffleReadBytes", "shuffleWriteBytes", "diskBytesSpilled"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "status"
          description: "Only those in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["PENDING", "ACTIVE", "COMPLETE", "FAILED", "SKIPPED"]}}
        - name: "text"
          description: "Only those with this id, or with this text in any case"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "pool"
          description: "Only those that ran in this pool"
          in: query
          schema: {type: string}
        - name: "jobId"
          description: "Only this job's; a stage that it did not run shows as skipped"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StagePage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/profile:
    get:
      summary: "A stage attempt as it ran: its time, errors, locality, executors and RDDs"
      operationId: getStagesByStageIdByStageAttemptIdProfileOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["accumulators", "taskErrors", "executors", "rdds"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StageProfile"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/profile:
    get:
      summary: "A stage attempt as it ran: its time, errors, locality, executors and RDDs"
      operationId: getStagesByStageIdByStageAttemptIdProfileOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["accumulators", "taskErrors", "executors", "rdds"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StageProfile"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql/summaries:
    get:
      summary: "A sorted, filtered page of SQL executions"
      operationId: getSqlSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "submissionTime", "duration", "name", "status"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "status"
          description: "Only those in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "COMPLETED", "FAILED"]}}
        - name: "text"
          description: "Only those with this id, or with this text in any case"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "roots"
          description: "Leave out those nested in another"
          in: query
          schema: {type: boolean, default: false}
        - name: "rootExecutionId"
          description: "Only those nested in this one"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/SqlPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql/summaries:
    get:
      summary: "A sorted, filtered page of SQL executions"
      operationId: getSqlSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "submissionTime", "duration", "name", "status"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "status"
          description: "Only those in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "COMPLETED", "FAILED"]}}
        - name: "text"
          description: "Only those with this id, or with this text in any case"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "roots"
          description: "Leave out those nested in another"
          in: query
          schema: {type: boolean, default: false}
        - name: "rootExecutionId"
          description: "Only those nested in this one"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/SqlPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql/{executionId}/summary:
    get:
      summary: "One SQL execution's outcome, user and SQL text"
      operationId: getSqlByExecutionIdSummaryOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/SqlSummary"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql/{executionId}/summary:
    get:
      summary: "One SQL execution's outcome, user and SQL text"
      operationId: getSqlByExecutionIdSummaryOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/SqlSummary"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/tasks:
    get:
      summary: "A sorted, filtered page of a stage attempt's tasks, and how many pass the filters"
      operationId: getStagesByStageIdByStageAttemptIdTasksOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "index", "attempt", "status", "locality", "executorId", "host", "launchTime", "duration", "schedulerDelay", "gettingResultTime", "deserializeTime", "runTime", "cpuTime", "gcTime", "serializeTime", "peakMemory", "inputBytes", "outputBytes", "shuffleReadBytes", "shuffleRemoteBytes", "fetchWaitTime", "shuffleWriteBytes", "shuffleWriteTime", "memoryBytesSpilled", "diskBytesSpilled", "error"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "asc"}
        - name: "status"
          description: "Only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "text"
          description: "A task's or executor's id, or part of an error, host or locality"
          in: query
          schema: {type: string}
        - name: "executorId"
          description: "Only this executor's"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "minDuration"
          description: "Only those that took at least this many milliseconds"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "maxDuration"
          description: "Only those that took at most this many"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/tasks:
    get:
      summary: "A sorted, filtered page of a stage attempt's tasks, and how many pass the filters"
      operationId: getStagesByStageIdByStageAttemptIdTasksOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Ids break ties"
          in: query
          schema: {type: string, enum: ["id", "index", "attempt", "status", "locality", "executorId", "host", "launchTime", "duration", "schedulerDelay", "gettingResultTime", "deserializeTime", "runTime", "cpuTime", "gcTime", "serializeTime", "peakMemory", "inputBytes", "outputBytes", "shuffleReadBytes", "shuffleRemoteBytes", "fetchWaitTime", "shuffleWriteBytes", "shuffleWriteTime", "memoryBytesSpilled", "diskBytesSpilled", "error"], default: "id"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "asc"}
        - name: "status"
          description: "Only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "text"
          description: "A task's or executor's id, or part of an error, host or locality"
          in: query
          schema: {type: string}
        - name: "executorId"
          description: "Only this executor's"
          in: query
          schema: {type: string}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "minDuration"
          description: "Only those that took at least this many milliseconds"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "maxDuration"
          description: "Only those that took at most this many"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/quantiles:
    get:
      summary: "Quantiles of the metrics of a stage attempt's successful tasks, and of no others"
      operationId: getStagesByStageIdByStageAttemptIdQuantilesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0,0.25,0.5,0.75,1"}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskMetricDistributions"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/quantiles:
    get:
      summary: "Quantiles of the metrics of a stage attempt's successful tasks, and of no others"
      operationId: getStagesByStageIdByStageAttemptIdQuantilesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "quantiles"
          description: "Numbers from 0 to 1, between commas"
          in: query
          schema: {type: string, examples: ["0.05,0.5,0.95"], default: "0,0.25,0.5,0.75,1"}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskMetricDistributions"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/tasks:
    get:
      summary: "All tasks, stage attempt by stage attempt"
      operationId: getTasksOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: -1}
        - name: "stageId"
          description: "Only this stage's"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "status"
          description: "Only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PlacedTask"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/tasks:
    get:
      summary: "All tasks, stage attempt by stage attempt"
      operationId: getTasksOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: -1}
        - name: "stageId"
          description: "Only this stage's"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "status"
          description: "Only tasks in these states"
          in: query
          schema: {type: array, items: {type: string, enum: ["RUNNING", "KILLED", "FAILED", "SUCCESS", "UNKNOWN"]}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PlacedTask"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/tasks/{taskId}:
    get:
      summary: "One task, and its stage"
      operationId: getTasksByTaskIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: taskId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["accumulatorUpdates"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/PlacedTask"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/tasks/{taskId}:
    get:
      summary: "One task, and its stage"
      operationId: getTasksByTaskIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: taskId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["accumulatorUpdates"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/PlacedTask"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/trace:
    get:
      summary: "The queries, jobs, stages and tasks as a trace that Perfetto opens"
      operationId: getTraceOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TraceEvent"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/trace:
    get:
      summary: "The queries, jobs, stages and tasks as a trace that Perfetto opens"
      operationId: getTraceOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TraceEvent"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/cores:
    get:
      summary: "Cores in use and cores held, over time"
      operationId: getCoresOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "bins"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 200}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/CoreUse"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/cores:
    get:
      summary: "Cores in use and cores held, over time"
      operationId: getCoresOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "bins"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 200}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/CoreUse"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/executors/events:
    get:
      summary: "A page of the additions, removals and exclusions of executors, oldest first"
      operationId: getExecutorsEventsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "type"
          description: "Only these"
          in: query
          schema: {type: array, items: {type: string, enum: ["added", "removed", "excluded", "unexcluded"]}}
        - name: "lost"
          description: "Only removals that the driver did not ask for"
          in: query
          schema: {type: boolean, default: false}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutorEventPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/executors/events:
    get:
      summary: "A page of the additions, removals and exclusions of executors, oldest first"
      operationId: getExecutorsEventsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "type"
          description: "Only these"
          in: query
          schema: {type: array, items: {type: string, enum: ["added", "removed", "excluded", "unexcluded"]}}
        - name: "lost"
          description: "Only removals that the driver did not ask for"
          in: query
          schema: {type: boolean, default: false}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExecutorEventPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/timeline:
    get:
      summary: "A stage attempt's running tasks over time, in all and by executor"
      operationId: getStagesByStageIdByStageAttemptIdTimelineOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "bins"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 200}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "lanes"
          description: "How many of the busiest executors, up to 500"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 50}
        - name: "limit"
          description: "List the window's tasks if they are no more than this, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 1000}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["lanes", "tasks"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskTimeline"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/timeline:
    get:
      summary: "A stage attempt's running tasks over time, in all and by executor"
      operationId: getStagesByStageIdByStageAttemptIdTimelineOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "bins"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 200}
        - name: "from"
          description: "Only from this time on, in milliseconds since 1970"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "to"
          description: "Only up to this time"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "lanes"
          description: "How many of the busiest executors, up to 500"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 50}
        - name: "limit"
          description: "List the window's tasks if they are no more than this, up to 10000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 1000}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["lanes", "tasks"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/TaskTimeline"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/stages/{stageId}/{stageAttemptId}/histogram:
    get:
      summary: "A stage attempt's tasks, counted by how long they took"
      operationId: getStagesByStageIdByStageAttemptIdHistogramOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "bins"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 40}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Histogram"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/stages/{stageId}/{stageAttemptId}/histogram:
    get:
      summary: "A stage attempt's tasks, counted by how long they took"
      operationId: getStagesByStageIdByStageAttemptIdHistogramOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: stageId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - {name: stageAttemptId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "bins"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 40}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Histogram"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/sql/{executionId}/dot:
    get:
      summary: "An SQL execution's plan and metrics, for Graphviz"
      operationId: getSqlByExecutionIdDotOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            "text/vnd.graphviz;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/sql/{executionId}/dot:
    get:
      summary: "An SQL execution's plan and metrics, for Graphviz"
      operationId: getSqlByExecutionIdDotOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: executionId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
      responses:
        "200":
          description: OK
          content:
            "text/vnd.graphviz;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/connect/summaries:
    get:
      summary: "A sorted, filtered page of Spark Connect operations"
      operationId: getConnectSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Or executionTime, duration, producedRowCount, outcome or userId"
          in: query
          schema: {type: string, default: "startTimestamp"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: array, items: {type: string, enum: ["running", "finished", "failed", "canceled"]}}
        - name: "text"
          description: "Words, each of which is in the statement, error, user or id"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/OperationPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/connect/summaries:
    get:
      summary: "A sorted, filtered page of Spark Connect operations"
      operationId: getConnectSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Or executionTime, duration, producedRowCount, outcome or userId"
          in: query
          schema: {type: string, default: "startTimestamp"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: array, items: {type: string, enum: ["running", "finished", "failed", "canceled"]}}
        - name: "text"
          description: "Words, each of which is in the statement, error, user or id"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/OperationPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/thrift/summaries:
    get:
      summary: "A sorted, filtered page of Thrift server operations"
      operationId: getThriftSummariesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Or executionTime, duration, producedRowCount, outcome or userId"
          in: query
          schema: {type: string, default: "startTimestamp"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: array, items: {type: string, enum: ["running", "finished", "failed", "canceled"]}}
        - name: "text"
          description: "Words, each of which is in the statement, error, user or id"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/OperationPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/thrift/summaries:
    get:
      summary: "A sorted, filtered page of Thrift server operations"
      operationId: getThriftSummariesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "Or executionTime, duration, producedRowCount, outcome or userId"
          in: query
          schema: {type: string, default: "startTimestamp"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: array, items: {type: string, enum: ["running", "finished", "failed", "canceled"]}}
        - name: "text"
          description: "Words, each of which is in the statement, error, user or id"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/OperationPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/connect/sessions:
    get:
      summary: "A page of Spark Connect sessions, in start order"
      operationId: getConnectSessionsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Session"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/connect/sessions:
    get:
      summary: "A page of Spark Connect sessions, in start order"
      operationId: getConnectSessionsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Session"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/connect/sessions/{sessionId}:
    get:
      summary: "One Spark Connect session"
      operationId: getConnectSessionsBySessionIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: sessionId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Session"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/connect/sessions/{sessionId}:
    get:
      summary: "One Spark Connect session"
      operationId: getConnectSessionsBySessionIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: sessionId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Session"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/connect/operations:
    get:
      summary: "A page of Spark Connect operations, in start order"
      operationId: getConnectOperationsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: string, enum: ["running", "finished", "failed", "canceled"]}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Operation"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/connect/operations:
    get:
      summary: "A page of Spark Connect operations, in start order"
      operationId: getConnectOperationsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: string, enum: ["running", "finished", "failed", "canceled"]}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Operation"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/connect/operations/{operationId}:
    get:
      summary: "One Spark Connect operation"
      operationId: getConnectOperationsByOperationIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: operationId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/connect/operations/{operationId}:
    get:
      summary: "One Spark Connect operation"
      operationId: getConnectOperationsByOperationIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: operationId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/connect/operations/detail:
    get:
      summary: "One Spark Connect operation, by its job tag"
      operationId: getConnectOperationsDetailOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "jobTag"
          description: "The operation's job tag"
          in: query
          required: true
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/connect/operations/detail:
    get:
      summary: "One Spark Connect operation, by its job tag"
      operationId: getConnectOperationsDetailOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "jobTag"
          description: "The operation's job tag"
          in: query
          required: true
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/thrift/sessions:
    get:
      summary: "A page of Thrift server sessions, in start order"
      operationId: getThriftSessionsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Session"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/thrift/sessions:
    get:
      summary: "A page of Thrift server sessions, in start order"
      operationId: getThriftSessionsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Session"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/thrift/sessions/{sessionId}:
    get:
      summary: "One Thrift server session"
      operationId: getThriftSessionsBySessionIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: sessionId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Session"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/thrift/sessions/{sessionId}:
    get:
      summary: "One Thrift server session"
      operationId: getThriftSessionsBySessionIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: sessionId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Session"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/thrift/operations:
    get:
      summary: "A page of Thrift server operations, in start order"
      operationId: getThriftOperationsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: string, enum: ["running", "finished", "failed", "canceled"]}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Operation"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/thrift/operations:
    get:
      summary: "A page of Thrift server operations, in start order"
      operationId: getThriftOperationsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
        - name: "outcome"
          description: "Only those that ended so"
          in: query
          schema: {type: string, enum: ["running", "finished", "failed", "canceled"]}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Operation"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/thrift/operations/{operationId}:
    get:
      summary: "One Thrift server operation"
      operationId: getThriftOperationsByOperationIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: operationId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/thrift/operations/{operationId}:
    get:
      summary: "One Thrift server operation"
      operationId: getThriftOperationsByOperationIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: operationId, in: path, required: true, schema: {type: string}}
        - name: "userId"
          description: "Only this user's; plain, or in base64url"
          in: query
          schema: {type: string}
        - name: "sessionId"
          description: "Only this session's"
          in: query
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Operation"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries/{runId}/batches:
    get:
      summary: "A sorted, filtered page of a run's batches"
      operationId: getStreamingQueriesByRunIdBatchesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "A number or a text of each item, with dots for what is nested"
          in: query
          schema: {type: string, default: "time"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "minDuration"
          description: "Only those that took this many milliseconds"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "minRows"
          description: "Only those with this many input rows"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["items"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/BatchPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries/{runId}/batches:
    get:
      summary: "A sorted, filtered page of a run's batches"
      operationId: getStreamingQueriesByRunIdBatchesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give, up to 10000; in an export, -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "sortBy"
          description: "A number or a text of each item, with dots for what is nested"
          in: query
          schema: {type: string, default: "time"}
        - name: "order"
          description: "The direction of the sort"
          in: query
          schema: {type: string, enum: ["asc", "desc"], default: "desc"}
        - name: "minDuration"
          description: "Only those that took this many milliseconds"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "minRows"
          description: "Only those with this many input rows"
          in: query
          schema: {type: integer, format: int64, minimum: 0}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["items"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/BatchPage"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries:
    get:
      summary: "A page of streaming runs, in start order; the restarts of a query share its id"
      operationId: getStreamingQueriesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamingRun"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries:
    get:
      summary: "A page of streaming runs, in start order; the restarts of a query share its id"
      operationId: getStreamingQueriesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamingRun"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries/{runId}:
    get:
      summary: "One streaming run"
      operationId: getStreamingQueriesByRunIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["failedBatch.progress.stateOperators", "failedBatch.progress.sources"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StreamingRun"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries/{runId}:
    get:
      summary: "One streaming run"
      operationId: getStreamingQueriesByRunIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["failedBatch.progress.stateOperators", "failedBatch.progress.sources"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StreamingRun"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries/{runId}/progress:
    get:
      summary: "A page of a run's progress reports, oldest first"
      operationId: getStreamingQueriesByRunIdProgressOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamingQueryProgress"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries/{runId}/progress:
    get:
      summary: "A page of a run's progress reports, oldest first"
      operationId: getStreamingQueriesByRunIdProgressOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamingQueryProgress"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries/{runId}/series:
    get:
      summary: "A run's rates, durations, state and watermark, thinned for a chart"
      operationId: getStreamingQueriesByRunIdSeriesOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "points"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 500}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamPoint"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries/{runId}/series:
    get:
      summary: "A run's rates, durations, state and watermark, thinned for a chart"
      operationId: getStreamingQueriesByRunIdSeriesOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "points"
          description: "How many at most, up to 2000"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 500}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamPoint"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries/{runId}/events:
    get:
      summary: "A page of a run's events, each as PySpark's class of that type reads it"
      operationId: getStreamingQueriesByRunIdEventsOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamingEvent"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries/{runId}/events:
    get:
      summary: "A page of a run's events, each as PySpark's class of that type reads it"
      operationId: getStreamingQueriesByRunIdEventsOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - name: "offset"
          description: "How many to skip"
          in: query
          schema: {type: integer, format: int64, minimum: 0, default: 0}
        - name: "length"
          description: "How many to give; -1 for all"
          in: query
          schema: {type: integer, format: int64, minimum: -1, default: 100}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/StreamingEvent"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/streaming-queries/{runId}/batches/{batchId}:
    get:
      summary: "One batch's jobs, SQL executions and progress"
      operationId: getStreamingQueriesByRunIdBatchesByBatchIdOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - {name: batchId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["progress.stateOperators", "progress.sources"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StreamingBatch"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/streaming-queries/{runId}/batches/{batchId}:
    get:
      summary: "One batch's jobs, SQL executions and progress"
      operationId: getStreamingQueriesByRunIdBatchesByBatchIdOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - {name: runId, in: path, required: true, schema: {type: string}}
        - {name: batchId, in: path, required: true, schema: {type: integer, format: int64, minimum: 0}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "list"
          description: "In an export, the list whose items are the rows"
          in: query
          schema: {type: string, enum: ["progress.stateOperators", "progress.sources"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/StreamingBatch"}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/logs:
    get:
      summary: "The event logs of all attempts, unchanged, in a zip"
      description: With identities on, only a log's owner and admins get it.
      operationId: getApplicationsByAppIdLogs
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            "application/octet-stream": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/logs:
    get:
      summary: "The event log of one attempt, unchanged, in a zip"
      description: With identities on, only a log's owner and admins get it.
      operationId: getApplicationsByAppIdByAttemptIdLogs
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            "application/octet-stream": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/action/list:
    get:
      summary: "What the caller can do with the application and its newest attempt"
      operationId: getApplicationsByAppIdActionList
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Action"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/action/list:
    get:
      summary: "What the caller can do with the application and this attempt"
      operationId: getApplicationsByAppIdByAttemptIdActionList
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Action"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/action/export:
    get:
      summary: "All rows of one of the attempt's lists, as that route exports them"
      operationId: getActionExportOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "resource"
          description: "The list's route; action/list offers each"
          in: query
          schema: {type: string, default: "jobs"}
        - name: "format"
          description: "The reply has this format's media type"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"], default: "csv"}
      responses:
        "200":
          description: OK
          content:
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/action/export:
    get:
      summary: "All rows of one of the attempt's lists, as that route exports them"
      operationId: getActionExportOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "resource"
          description: "The list's route; action/list offers each"
          in: query
          schema: {type: string, default: "jobs"}
        - name: "format"
          description: "The reply has this format's media type"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"], default: "csv"}
      responses:
        "200":
          description: OK
          content:
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/action/reindex:
    post:
      summary: "Replays the log into a new store, and answers when that is done"
      operationId: postActionReindexOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ReplayStatus"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/action/reindex:
    post:
      summary: "Replays the log into a new store, and answers when that is done"
      operationId: postActionReindexOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ReplayStatus"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/action/report:
    post:
      summary: "Keeps the driver's true exit code, which then decides the outcome"
      operationId: postActionReportOfApp
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "exitCode"
          description: "The status of spark-submit or of the driver; 0 is success"
          in: query
          required: true
          schema: {type: integer, format: int64}
        - name: "message"
          description: "Why it ended. Of a trace, only the line with the error is kept"
          in: query
          schema: {type: string}
      requestBody:
        description: The query's parameters may come here instead.
        content:
          application/json:
            schema:
              type: object
              properties:
                "exitCode": {type: integer, format: int64}
                "message": {type: string}
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                "exitCode": {type: integer, format: int64}
                "message": {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExitReport"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/{attemptId}/action/report:
    post:
      summary: "Keeps the driver's true exit code, which then decides the outcome"
      operationId: postActionReportOfAttempt
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - {name: attemptId, in: path, required: true, schema: {type: string}}
        - name: "exitCode"
          description: "The status of spark-submit or of the driver; 0 is success"
          in: query
          required: true
          schema: {type: integer, format: int64}
        - name: "message"
          description: "Why it ended. Of a trace, only the line with the error is kept"
          in: query
          schema: {type: string}
      requestBody:
        description: The query's parameters may come here instead.
        content:
          application/json:
            schema:
              type: object
              properties:
                "exitCode": {type: integer, format: int64}
                "message": {type: string}
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                "exitCode": {type: integer, format: int64}
                "message": {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/ExitReport"}}
        default: {$ref: "#/components/responses/Error"}
  /savepoints:
    get:
      summary: "The savepoints of all applications, listed or not, newest first"
      operationId: getSavepoints
      parameters:
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ServerSavepoint"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/savepoint/list:
    get:
      summary: "The application's savepoints, newest first"
      operationId: getApplicationsByAppIdSavepointList
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "format"
          description: "Gives the rows in this format, whatever Accept says"
          in: query
          schema: {type: string, enum: ["json", "arrow", "ndjson", "csv"]}
        - name: "schemaOnly"
          description: "An export without rows, for which the application need not exist"
          in: query
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Savepoint"}}}
            "application/vnd.apache.arrow.stream": {}
            "application/x-ndjson": {}
            "text/csv;charset=utf-8": {}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/savepoint/trigger:
    post:
      summary: "Copies the logs of all attempts into a new savepoint"
      operationId: postApplicationsByAppIdSavepointTrigger
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "note"
          description: "Is kept with the savepoint"
          in: query
          schema: {type: string}
      requestBody:
        description: The query's parameters may come here instead.
        content:
          application/json:
            schema:
              type: object
              properties:
                "note": {type: string}
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                "note": {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Savepoint"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/savepoint/restore:
    put:
      summary: "Verifies a savepoint, and serves the application from it"
      operationId: putApplicationsByAppIdSavepointRestore
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "id"
          description: "Which savepoint; without it, the newest"
          in: query
          schema: {type: string}
      requestBody:
        description: The query's parameters may come here instead.
        content:
          application/json:
            schema:
              type: object
              properties:
                "id": {type: string}
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                "id": {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {$ref: "#/components/schemas/Savepoint"}}
        default: {$ref: "#/components/responses/Error"}
  /applications/{appId}/savepoint/dispose:
    put:
      summary: "Removes savepoints for good"
      operationId: putApplicationsByAppIdSavepointDispose
      parameters:
        - {name: appId, in: path, required: true, schema: {type: string}}
        - name: "id"
          description: "Which savepoint; it may repeat"
          in: query
          required: true
          schema: {type: string}
      requestBody:
        description: The query's parameters may come here instead.
        content:
          application/json:
            schema:
              type: object
              properties:
                "id": {type: string}
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                "id": {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Savepoint"}}}
        default: {$ref: "#/components/responses/Error"}
  /openapi.yaml:
    get:
      summary: "This document"
      operationId: getOpenapiYaml
      responses:
        "200":
          description: OK
          content:
            "application/yaml": {}
        default: {$ref: "#/components/responses/Error"}
components:
  schemas:
    Date:
      type: string
      pattern: '^-?\d+-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}GMT$'
    Double:
      anyOf: [{type: number, format: double}, {type: string, enum: [NaN, Infinity, -Infinity]}]
    VersionInfo:
      type: object
      additionalProperties: false
      required: ["spark"]
      properties:
        "spark": {type: string}
    ApplicationInfo:
      type: object
      additionalProperties: false
      required: ["id", "name", "attempts"]
      properties:
        "id": {type: string}
        "name": {type: string}
        "attempts": {type: array, items: {$ref: "#/components/schemas/ApplicationAttemptInfo"}}
    ApplicationAttemptInfo:
      type: object
      additionalProperties: false
      required: ["startTime", "endTime", "lastUpdated", "duration", "sparkUser", "completed", "appSparkVersion", "startTimeEpoch", "endTimeEpoch", "lastUpdatedEpoch"]
      properties:
        "attemptId": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "endTime": {$ref: "#/components/schemas/Date"}
        "lastUpdated": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "sparkUser": {type: string}
        "completed": {type: boolean}
        "appSparkVersion": {type: string}
        "logSourceName": {type: string}
        "logSourceFullPath": {type: string}
        "startTimeEpoch": {type: integer, format: int64}
        "endTimeEpoch": {type: integer, format: int64}
        "lastUpdatedEpoch": {type: integer, format: int64}
    SearchPage:
      type: object
      additionalProperties: false
      required: ["total", "unjudged", "partial", "runs"]
      properties:
        "total": {type: integer, format: int64}
        "unjudged": {type: integer, format: int64}
        "partial": {type: boolean}
        "runs": {type: array, items: {$ref: "#/components/schemas/Run"}}
    FeedPage:
      type: object
      additionalProperties: false
      required: ["startOffset", "endOffset", "latestOffset", "items"]
      properties:
        "startOffset": {type: string}
        "endOffset": {type: string}
        "latestOffset": {type: string}
        "items": {type: array, items: {$ref: "#/components/schemas/FeedItem"}}
    Comparison:
      type: object
      additionalProperties: false
      required: ["before", "after", "totals", "command", "versions", "settings", "ignoredSettings", "queries", "stages"]
      properties:
        "before": {$ref: "#/components/schemas/ComparedRun"}
        "after": {$ref: "#/components/schemas/ComparedRun"}
        "totals": {type: array, items: {$ref: "#/components/schemas/Change"}}
        "command": {type: array, items: {$ref: "#/components/schemas/Difference"}}
        "versions": {type: array, items: {$ref: "#/components/schemas/Difference"}}
        "settings": {type: array, items: {$ref: "#/components/schemas/Difference"}}
        "ignoredSettings": {type: array, items: {type: string}}
        "queries": {$ref: "#/components/schemas/ComparedParts"}
        "stages": {$ref: "#/components/schemas/ComparedParts"}
    Gate:
      type: object
      additionalProperties: false
      required: ["result", "run", "checks", "baseline"]
      properties:
        "result": {$ref: "#/components/schemas/GateResult"}
        "run": {$ref: "#/components/schemas/Run"}
        "checks": {type: array, items: {$ref: "#/components/schemas/GateCheck"}}
        "baseline": {$ref: "#/components/schemas/GateBaseline"}
        "comparison": {$ref: "#/components/schemas/Comparison"}
    Fleet:
      type: object
      additionalProperties: false
      required: ["applications", "covered", "running", "partial", "totals", "priorities", "teams", "users", "jobs", "names", "days", "regressions"]
      properties:
        "applications": {type: integer, format: int64}
        "covered": {type: integer, format: int64}
        "running": {type: integer, format: int64}
        "partial": {type: boolean}
        "totals": {$ref: "#/components/schemas/FleetGroup"}
        "currency": {type: string}
        "priorities": {$ref: "#/components/schemas/Priorities"}
        "teams": {$ref: "#/components/schemas/FleetGroups"}
        "users": {$ref: "#/components/schemas/FleetGroups"}
        "jobs": {$ref: "#/components/schemas/FleetGroups"}
        "names": {$ref: "#/components/schemas/FleetGroups"}
        "days": {$ref: "#/components/schemas/FleetGroups"}
        "regressions": {$ref: "#/components/schemas/Regressions"}
        "trend": {$ref: "#/components/schemas/Trend"}
    Chargeback:
      type: object
      additionalProperties: false
      required: ["month", "team", "user", "runs", "runsWithoutFigures", "coreHours", "memoryGibHours", "gpuHours"]
      properties:
        "month": {type: string}
        "team": {type: string}
        "user": {type: string}
        "runs": {type: integer, format: int64}
        "runsWithoutFigures": {type: integer, format: int64}
        "coreHours": {$ref: "#/components/schemas/Double"}
        "memoryGibHours": {$ref: "#/components/schemas/Double"}
        "gpuHours": {$ref: "#/components/schemas/Double"}
        "cost": {$ref: "#/components/schemas/Double"}
        "currency": {type: string}
    QuerySchema:
      type: object
      additionalProperties: false
      required: ["tables", "questions"]
      properties:
        "tables": {type: array, items: {$ref: "#/components/schemas/QueryTable"}}
        "questions": {type: array, items: {$ref: "#/components/schemas/Question"}}
    News:
      type: object
      additionalProperties: false
      required: ["from", "to", "runs", "summarised", "total", "items"]
      properties:
        "from": {$ref: "#/components/schemas/Date"}
        "to": {$ref: "#/components/schemas/Date"}
        "runs": {type: integer, format: int64}
        "summarised": {type: integer, format: int64}
        "currency": {type: string}
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/NewsItem"}}
    ReplayStatus:
      type: object
      additionalProperties: false
      required: ["state", "progress", "log", "report"]
      properties:
        "state": {$ref: "#/components/schemas/ReplayState"}
        "progress": {$ref: "#/components/schemas/Double"}
        "log": {type: string}
        "error": {type: string}
        "report": {$ref: "#/components/schemas/ReplayReport"}
    SummaryProgress:
      type: object
      additionalProperties: false
      required: ["summarised", "failed", "total", "enabled", "partial"]
      properties:
        "summarised": {type: integer, format: int64}
        "failed": {type: integer, format: int64}
        "total": {type: integer, format: int64}
        "enabled": {type: boolean}
        "partial": {type: boolean}
    UnreadableLog:
      type: object
      additionalProperties: false
      required: ["path", "lastUpdated", "cause"]
      properties:
        "path": {type: string}
        "lastUpdated": {$ref: "#/components/schemas/Date"}
        "cause": {type: string}
    JobData:
      type: object
      additionalProperties: false
      required: ["jobId", "name", "stageIds", "jobTags", "status", "numTasks", "numActiveTasks", "numCompletedTasks", "numSkippedTasks", "numFailedTasks", "numKilledTasks", "numCompletedIndices", "numActiveStages", "numCompletedStages", "numSkippedStages", "numFailedStages", "killedTasksSummary"]
      properties:
        "jobId": {type: integer, format: int64}
        "name": {type: string}
        "description": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "stageIds": {type: array, items: {type: integer, format: int64}}
        "jobGroup": {type: string}
        "jobTags": {type: array, items: {type: string}}
        "status": {$ref: "#/components/schemas/JobExecutionStatus"}
        "numTasks": {type: integer, format: int64}
        "numActiveTasks": {type: integer, format: int64}
        "numCompletedTasks": {type: integer, format: int64}
        "numSkippedTasks": {type: integer, format: int64}
        "numFailedTasks": {type: integer, format: int64}
        "numKilledTasks": {type: integer, format: int64}
        "numCompletedIndices": {type: integer, format: int64}
        "numActiveStages": {type: integer, format: int64}
        "numCompletedStages": {type: integer, format: int64}
        "numSkippedStages": {type: integer, format: int64}
        "numFailedStages": {type: integer, format: int64}
        "killedTasksSummary": {type: object, additionalProperties: {type: integer, format: int64}}
    StageData:
      type: object
      additionalProperties: false
      required: ["status", "stageId", "attemptId", "numTasks", "numActiveTasks", "numCompleteTasks", "numFailedTasks", "numKilledTasks", "numCompletedIndices", "executorDeserializeTime", "executorDeserializeCpuTime", "executorRunTime", "executorCpuTime", "resultSize", "jvmGcTime", "resultSerializationTime", "memoryBytesSpilled", "diskBytesSpilled", "peakExecutionMemory", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleRemoteBlocksFetched", "shuffleLocalBlocksFetched", "shuffleFetchWaitTime", "shuffleRemoteBytesRead", "shuffleRemoteBytesReadToDisk", "shuffleLocalBytesRead", "shuffleReadRecords", "shuffleCorruptMergedBlockChunks", "shuffleMergedFetchFallbackCount", "shuffleMergedRemoteBlocksFetched", "shuffleMergedLocalBlocksFetched", "shuffleMergedRemoteChunksFetched", "shuffleMergedLocalChunksFetched", "shuffleMergedRemoteBytesRead", "shuffleMergedLocalBytesRead", "shuffleRemoteReqsDuration", "shuffleMergedRemoteReqsDuration", "shuffleWriteBytes", "shuffleWriteTime", "shuffleWriteRecords", "name", "details", "schedulingPool", "rddIds", "accumulatorUpdates", "killedTasksSummary", "resourceProfileId", "isShufflePushEnabled", "shuffleMergersCount", "shuffleReadBytes"]
      properties:
        "status": {$ref: "#/components/schemas/StageStatus"}
        "stageId": {type: integer, format: int64}
        "attemptId": {type: integer, format: int64}
        "numTasks": {type: integer, format: int64}
        "numActiveTasks": {type: integer, format: int64}
        "numCompleteTasks": {type: integer, format: int64}
        "numFailedTasks": {type: integer, format: int64}
        "numKilledTasks": {type: integer, format: int64}
        "numCompletedIndices": {type: integer, format: int64}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "firstTaskLaunchedTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "failureReason": {type: string}
        "executorDeserializeTime": {type: integer, format: int64}
        "executorDeserializeCpuTime": {type: integer, format: int64}
        "executorRunTime": {type: integer, format: int64}
        "executorCpuTime": {type: integer, format: int64}
        "resultSize": {type: integer, format: int64}
        "jvmGcTime": {type: integer, format: int64}
        "resultSerializationTime": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "peakExecutionMemory": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleRemoteBlocksFetched": {type: integer, format: int64}
        "shuffleLocalBlocksFetched": {type: integer, format: int64}
        "shuffleFetchWaitTime": {type: integer, format: int64}
        "shuffleRemoteBytesRead": {type: integer, format: int64}
        "shuffleRemoteBytesReadToDisk": {type: integer, format: int64}
        "shuffleLocalBytesRead": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleCorruptMergedBlockChunks": {type: integer, format: int64}
        "shuffleMergedFetchFallbackCount": {type: integer, format: int64}
        "shuffleMergedRemoteBlocksFetched": {type: integer, format: int64}
        "shuffleMergedLocalBlocksFetched": {type: integer, format: int64}
        "shuffleMergedRemoteChunksFetched": {type: integer, format: int64}
        "shuffleMergedLocalChunksFetched": {type: integer, format: int64}
        "shuffleMergedRemoteBytesRead": {type: integer, format: int64}
        "shuffleMergedLocalBytesRead": {type: integer, format: int64}
        "shuffleRemoteReqsDuration": {type: integer, format: int64}
        "shuffleMergedRemoteReqsDuration": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteTime": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "name": {type: string}
        "description": {type: string}
        "details": {type: string}
        "schedulingPool": {type: string}
        "rddIds": {type: array, items: {type: integer, format: int64}}
        "accumulatorUpdates": {type: array, items: {$ref: "#/components/schemas/AccumulableInfo"}}
        "tasks": {type: object, additionalProperties: {$ref: "#/components/schemas/TaskData"}}
        "executorSummary": {type: object, additionalProperties: {$ref: "#/components/schemas/ExecutorStageSummary"}}
        "speculationSummary": {$ref: "#/components/schemas/SpeculationStageSummary"}
        "killedTasksSummary": {type: object, additionalProperties: {type: integer, format: int64}}
        "resourceProfileId": {type: integer, format: int64}
        "peakExecutorMetrics": {$ref: "#/components/schemas/ExecutorMetrics"}
        "taskMetricsDistributions": {$ref: "#/components/schemas/TaskMetricDistributions"}
        "executorMetricsDistributions": {$ref: "#/components/schemas/ExecutorMetricsDistributions"}
        "isShufflePushEnabled": {type: boolean}
        "shuffleMergersCount": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
    TaskData:
      type: object
      additionalProperties: false
      required: ["taskId", "index", "attempt", "partitionId", "launchTime", "executorId", "host", "status", "taskLocality", "speculative", "accumulatorUpdates", "executorLogs", "schedulerDelay", "gettingResultTime"]
      properties:
        "taskId": {type: integer, format: int64}
        "index": {type: integer, format: int64}
        "attempt": {type: integer, format: int64}
        "partitionId": {type: integer, format: int64}
        "launchTime": {$ref: "#/components/schemas/Date"}
        "resultFetchStart": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "executorId": {type: string}
        "host": {type: string}
        "status": {$ref: "#/components/schemas/TaskStatus"}
        "taskLocality": {type: string}
        "speculative": {type: boolean}
        "accumulatorUpdates": {type: array, items: {$ref: "#/components/schemas/AccumulableInfo"}}
        "errorMessage": {type: string}
        "taskMetrics": {$ref: "#/components/schemas/TaskMetrics"}
        "executorLogs": {type: object, additionalProperties: {type: string}}
        "schedulerDelay": {type: integer, format: int64}
        "gettingResultTime": {type: integer, format: int64}
    TaskMetricDistributions:
      type: object
      additionalProperties: false
      required: ["quantiles", "duration", "executorDeserializeTime", "executorDeserializeCpuTime", "executorRunTime", "executorCpuTime", "resultSize", "jvmGcTime", "resultSerializationTime", "gettingResultTime", "schedulerDelay", "peakExecutionMemory", "memoryBytesSpilled", "diskBytesSpilled", "inputMetrics", "outputMetrics", "shuffleReadMetrics", "shuffleWriteMetrics"]
      properties:
        "quantiles": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "duration": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "executorDeserializeTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "executorDeserializeCpuTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "executorRunTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "executorCpuTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "resultSize": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "jvmGcTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "resultSerializationTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "gettingResultTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "schedulerDelay": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "peakExecutionMemory": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "memoryBytesSpilled": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "diskBytesSpilled": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "inputMetrics": {$ref: "#/components/schemas/InputMetricDistributions"}
        "outputMetrics": {$ref: "#/components/schemas/OutputMetricDistributions"}
        "shuffleReadMetrics": {$ref: "#/components/schemas/ShuffleReadMetricDistributions"}
        "shuffleWriteMetrics": {$ref: "#/components/schemas/ShuffleWriteMetricDistributions"}
    TaskTable:
      type: object
      additionalProperties: false
      required: ["aaData", "recordsTotal", "recordsFiltered"]
      properties:
        "aaData": {type: array, items: {$ref: "#/components/schemas/TaskData"}}
        "recordsTotal": {type: string}
        "recordsFiltered": {type: string}
    ExecutorSummary:
      type: object
      additionalProperties: false
      required: ["id", "isActive", "rddBlocks", "memoryUsed", "diskUsed", "totalCores", "maxTasks", "activeTasks", "failedTasks", "completedTasks", "totalTasks", "totalDuration", "totalGCTime", "totalInputBytes", "totalShuffleRead", "totalShuffleWrite", "isBlacklisted", "maxMemory", "addTime", "executorLogs", "blacklistedInStages", "attributes", "resources", "resourceProfileId", "isExcluded", "excludedInStages"]
      properties:
        "id": {type: string}
        "hostPort": {type: string}
        "isActive": {type: boolean}
        "rddBlocks": {type: integer, format: int64}
        "memoryUsed": {type: integer, format: int64}
        "diskUsed": {type: integer, format: int64}
        "totalCores": {type: integer, format: int64}
        "maxTasks": {type: integer, format: int64}
        "activeTasks": {type: integer, format: int64}
        "failedTasks": {type: integer, format: int64}
        "completedTasks": {type: integer, format: int64}
        "totalTasks": {type: integer, format: int64}
        "totalDuration": {type: integer, format: int64}
        "totalGCTime": {type: integer, format: int64}
        "totalInputBytes": {type: integer, format: int64}
        "totalShuffleRead": {type: integer, format: int64}
        "totalShuffleWrite": {type: integer, format: int64}
        "isBlacklisted": {type: boolean}
        "maxMemory": {type: integer, format: int64}
        "addTime": {$ref: "#/components/schemas/Date"}
        "removeTime": {$ref: "#/components/schemas/Date"}
        "removeReason": {type: string}
        "executorLogs": {type: object, additionalProperties: {type: string}}
        "memoryMetrics": {$ref: "#/components/schemas/MemoryMetrics"}
        "blacklistedInStages": {type: array, items: {type: integer, format: int64}}
        "peakMemoryMetrics": {$ref: "#/components/schemas/ExecutorMetrics"}
        "attributes": {type: object, additionalProperties: {type: string}}
        "resources": {type: object, additionalProperties: {$ref: "#/components/schemas/ResourceInformation"}}
        "resourceProfileId": {type: integer, format: int64}
        "isExcluded": {type: boolean}
        "excludedInStages": {type: array, items: {type: integer, format: int64}}
    ProcessSummary:
      type: object
      additionalProperties: false
      required: ["id", "isActive", "totalCores", "addTime", "processLogs"]
      properties:
        "id": {type: string}
        "hostPort": {type: string}
        "isActive": {type: boolean}
        "totalCores": {type: integer, format: int64}
        "addTime": {$ref: "#/components/schemas/Date"}
        "processLogs": {type: object, additionalProperties: {type: string}}
    RDDStorageInfo:
      type: object
      additionalProperties: false
      required: ["id", "name", "numPartitions", "numCachedPartitions", "storageLevel", "memoryUsed", "diskUsed", "partitions"]
      properties:
        "id": {type: integer, format: int64}
        "name": {type: string}
        "numPartitions": {type: integer, format: int64}
        "numCachedPartitions": {type: integer, format: int64}
        "storageLevel": {type: string}
        "memoryUsed": {type: integer, format: int64}
        "diskUsed": {type: integer, format: int64}
        "dataDistribution": {type: array, items: {$ref: "#/components/schemas/RDDDataDistribution"}}
        "partitions": {type: array, items: {$ref: "#/components/schemas/RDDPartitionInfo"}}
    ApplicationEnvironmentInfo:
      type: object
      additionalProperties: false
      required: ["runtime", "sparkProperties", "hadoopProperties", "systemProperties", "metricsProperties", "classpathEntries", "resourceProfiles"]
      properties:
        "runtime": {$ref: "#/components/schemas/RuntimeInfo"}
        "sparkProperties": {type: array, items: {type: array, items: {type: string}}}
        "hadoopProperties": {type: array, items: {type: array, items: {type: string}}}
        "systemProperties": {type: array, items: {type: array, items: {type: string}}}
        "metricsProperties": {type: array, items: {type: array, items: {type: string}}}
        "classpathEntries": {type: array, items: {type: array, items: {type: string}}}
        "resourceProfiles": {type: array, items: {$ref: "#/components/schemas/ResourceProfileInfo"}}
    ExecutionData:
      type: object
      additionalProperties: false
      required: ["id", "status", "submissionTime", "duration", "runningJobIds", "successJobIds", "failedJobIds", "nodes", "edges"]
      properties:
        "id": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/ExecutionStatus"}
        "description": {type: string}
        "planDescription": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "runningJobIds": {type: array, items: {type: integer, format: int64}}
        "successJobIds": {type: array, items: {type: integer, format: int64}}
        "failedJobIds": {type: array, items: {type: integer, format: int64}}
        "nodes": {type: array, items: {$ref: "#/components/schemas/Node"}}
        "edges": {type: array, items: {$ref: "#/components/schemas/SparkPlanGraphEdge"}}
        "queryId": {type: string}
        "errorMessage": {type: string}
        "rootExecutionId": {type: integer, format: int64}
    ExecutionTable:
      type: object
      additionalProperties: false
      required: ["draw", "aaData", "recordsTotal", "recordsFiltered"]
      properties:
        "draw": {type: integer, format: int64}
        "aaData": {type: array, items: {$ref: "#/components/schemas/ExecutionGroup"}}
        "recordsTotal": {type: integer, format: int64}
        "recordsFiltered": {type: integer, format: int64}
    JobDetail:
      type: object
      additionalProperties: false
      required: ["jobId", "stageIds"]
      properties:
        "jobId": {type: integer, format: int64}
        "failureReason": {type: string}
        "errorClass": {type: string}
        "stageIds": {type: array, items: {type: integer, format: int64}}
        "sqlExecutionId": {type: integer, format: int64}
        "connectOperation": {$ref: "#/components/schemas/OperationLink"}
        "thriftOperation": {$ref: "#/components/schemas/OperationLink"}
        "streamingBatch": {$ref: "#/components/schemas/BatchLink"}
    StageDetail:
      type: object
      additionalProperties: false
      required: ["stageId", "jobIds", "sql"]
      properties:
        "stageId": {type: integer, format: int64}
        "jobIds": {type: array, items: {type: integer, format: int64}}
        "sql": {type: array, items: {$ref: "#/components/schemas/StageNodes"}}
    ExecutorPage:
      type: object
      additionalProperties: false
      required: ["total", "active", "removed", "totalCores", "memoryUsed", "maxMemory", "taskTime", "gcTime", "items"]
      properties:
        "total": {type: integer, format: int64}
        "active": {type: integer, format: int64}
        "removed": {type: integer, format: int64}
        "totalCores": {type: integer, format: int64}
        "memoryUsed": {type: integer, format: int64}
        "maxMemory": {type: integer, format: int64}
        "taskTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/ExecutorRow"}}
    Contents:
      type: object
      additionalProperties: false
      required: ["sql", "connect", "thrift", "streaming", "blockUpdates", "clock"]
      properties:
        "sql": {type: boolean}
        "connect": {type: boolean}
        "thrift": {type: boolean}
        "streaming": {type: boolean}
        "blockUpdates": {type: boolean}
        "clock": {$ref: "#/components/schemas/Date"}
    Overview:
      type: object
      additionalProperties: false
      required: ["startTime", "clock", "duration", "endsInFailure", "outcome", "verdict", "confidence", "basis", "reason", "provisional", "jobs", "stages", "sqlExecutions", "jobTime", "tasks", "taskTime", "cpuTime", "gcTime", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleReadBytes", "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled", "timeSplit", "taskErrors", "executors", "lostExecutors", "removedExecutors", "gaps"]
      properties:
        "startTime": {$ref: "#/components/schemas/Date"}
        "endTime": {$ref: "#/components/schemas/Date"}
        "clock": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "exitCode": {type: integer, format: int64}
        "endsInFailure": {type: boolean}
        "outcome": {$ref: "#/components/schemas/Outcome"}
        "verdict": {$ref: "#/components/schemas/Verdict"}
        "confidence": {$ref: "#/components/schemas/Confidence"}
        "basis": {$ref: "#/components/schemas/OutcomeBasis"}
        "reason": {type: string}
        "provisional": {type: boolean}
        "cause": {type: string}
        "jobs": {type: object, additionalProperties: {type: integer, format: int64}}
        "stages": {type: object, additionalProperties: {type: integer, format: int64}}
        "sqlExecutions": {type: object, additionalProperties: {type: integer, format: int64}}
        "jobTime": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "usedCoreTime": {type: integer, format: int64}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "taskTime": {type: integer, format: int64}
        "cpuTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "timeSplit": {$ref: "#/components/schemas/TimeSplit"}
        "taskErrors": {type: array, items: {$ref: "#/components/schemas/TaskError"}}
        "executors": {type: integer, format: int64}
        "lostExecutors": {type: integer, format: int64}
        "removedExecutors": {type: integer, format: int64}
        "gaps": {$ref: "#/components/schemas/LogGaps"}
    SchedulerPool:
      type: object
      additionalProperties: false
      required: ["name", "stages", "tasks", "taskTime", "cpuTime", "gcTime", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleReadBytes", "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled"]
      properties:
        "name": {type: string}
        "stages": {type: object, additionalProperties: {type: integer, format: int64}}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "taskTime": {type: integer, format: int64}
        "cpuTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
    ExecutorWork:
      type: object
      additionalProperties: false
      required: ["executorId", "host", "tasks", "taskTime", "cpuTime", "gcTime", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleReadBytes", "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled", "isExcludedForStage"]
      properties:
        "executorId": {type: string}
        "host": {type: string}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "taskTime": {type: integer, format: int64}
        "cpuTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "peakMemoryMetrics": {$ref: "#/components/schemas/ExecutorMetrics"}
        "executorLogs": {type: object, additionalProperties: {type: string}}
        "isExcludedForStage": {type: boolean}
    Matches:
      type: object
      additionalProperties: false
      required: ["totals", "items"]
      properties:
        "totals": {type: object, additionalProperties: {type: integer, format: int64}}
        "items": {type: array, items: {$ref: "#/components/schemas/Match"}}
    Diagnosis:
      type: object
      additionalProperties: false
      required: ["id", "name", "sparkUser", "appSparkVersion", "startTime", "duration", "outcome", "verdict", "confidence", "basis", "reason", "provisional", "summary", "notes", "tasks", "errorGroupCount", "errorGroups", "timeline", "findings", "findingTotals", "areSavingsSimulated", "profile", "tables", "arePlansSampled", "criticalPath"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "name": {type: string}
        "sparkUser": {type: string}
        "appSparkVersion": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "endTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "exitCode": {type: integer, format: int64}
        "outcome": {$ref: "#/components/schemas/Outcome"}
        "verdict": {$ref: "#/components/schemas/Verdict"}
        "confidence": {$ref: "#/components/schemas/Confidence"}
        "basis": {$ref: "#/components/schemas/OutcomeBasis"}
        "reason": {type: string}
        "provisional": {type: boolean}
        "cause": {type: string}
        "summary": {type: string}
        "notes": {type: array, items: {type: string}}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "rootCause": {$ref: "#/components/schemas/RootCause"}
        "errorGroupCount": {type: integer, format: int64}
        "errorGroups": {type: array, items: {$ref: "#/components/schemas/ErrorGroup"}}
        "timeline": {type: array, items: {$ref: "#/components/schemas/TimelineEntry"}}
        "findings": {type: array, items: {$ref: "#/components/schemas/Finding"}}
        "findingTotals": {type: array, items: {$ref: "#/components/schemas/FindingCost"}}
        "coreTime": {$ref: "#/components/schemas/CoreAccount"}
        "charge": {$ref: "#/components/schemas/Charge"}
        "currency": {type: string}
        "areSavingsSimulated": {type: boolean}
        "profile": {$ref: "#/components/schemas/TimeProfile"}
        "tables": {type: array, items: {$ref: "#/components/schemas/TableUse"}}
        "arePlansSampled": {type: boolean}
        "criticalPath": {$ref: "#/components/schemas/CriticalPath"}
    RunCost:
      type: object
      additionalProperties: false
      required: ["prices", "unpriced", "queries", "jobs", "users"]
      properties:
        "team": {type: string}
        "prices": {$ref: "#/components/schemas/Prices"}
        "unpriced": {type: array, items: {type: string}}
        "reason": {type: string}
        "total": {$ref: "#/components/schemas/Charge"}
        "tasks": {$ref: "#/components/schemas/Charge"}
        "idle": {$ref: "#/components/schemas/Charge"}
        "driver": {$ref: "#/components/schemas/Charge"}
        "queries": {type: array, items: {$ref: "#/components/schemas/CostPart"}}
        "jobs": {type: array, items: {$ref: "#/components/schemas/CostPart"}}
        "users": {type: array, items: {$ref: "#/components/schemas/CostPart"}}
    WhatIf:
      type: object
      additionalProperties: false
      required: ["predictable", "basis", "curve", "sizeSettings", "runs"]
      properties:
        "predictable": {type: boolean}
        "reason": {type: string}
        "cores": {type: integer, format: int64}
        "executors": {type: integer, format: int64}
        "executorCores": {type: integer, format: int64}
        "duration": {type: integer, format: int64}
        "durationLow": {type: integer, format: int64}
        "durationHigh": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "resources": {$ref: "#/components/schemas/Charge"}
        "cost": {$ref: "#/components/schemas/Double"}
        "currency": {type: string}
        "basis": {type: array, items: {type: string}}
        "fit": {$ref: "#/components/schemas/ModelFit"}
        "knee": {$ref: "#/components/schemas/Prediction"}
        "cheapest": {$ref: "#/components/schemas/Prediction"}
        "forDeadline": {$ref: "#/components/schemas/Prediction"}
        "curve": {type: array, items: {$ref: "#/components/schemas/Prediction"}}
        "sizeSettings": {type: object, additionalProperties: {type: string}}
        "runs": {type: array, items: {$ref: "#/components/schemas/MeasuredRun"}}
    Tuning:
      type: object
      additionalProperties: false
      required: ["goal", "summary", "settings", "notes", "measured", "followUps"]
      properties:
        "goal": {$ref: "#/components/schemas/Goal"}
        "deadline": {type: integer, format: int64}
        "summary": {type: string}
        "settings": {type: array, items: {$ref: "#/components/schemas/Proposal"}}
        "notes": {type: array, items: {type: string}}
        "currency": {type: string}
        "measured": {$ref: "#/components/schemas/MeasuredRun"}
        "predicted": {$ref: "#/components/schemas/Prediction"}
        "followUps": {type: array, items: {$ref: "#/components/schemas/FollowUp"}}
    ExecutionDetail:
      type: object
      additionalProperties: false
      required: ["id", "status", "rootExecutionId", "childExecutionIds", "taskTime", "tables", "modifiedConfigs", "jobIds", "stageIds", "nodes", "edges"]
      properties:
        "id": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/ExecutionStatus"}
        "description": {type: string}
        "errorMessage": {type: string}
        "errorClass": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "rootExecutionId": {type: integer, format: int64}
        "childExecutionIds": {type: array, items: {type: integer, format: int64}}
        "callSite": {type: string}
        "userCallSite": {type: string}
        "taskTime": {type: integer, format: int64}
        "tables": {type: array, items: {$ref: "#/components/schemas/TableUse"}}
        "modifiedConfigs": {type: object, additionalProperties: {type: string}}
        "jobIds": {type: array, items: {type: integer, format: int64}}
        "stageIds": {type: array, items: {type: integer, format: int64}}
        "connectOperation": {$ref: "#/components/schemas/OperationLink"}
        "thriftOperation": {$ref: "#/components/schemas/OperationLink"}
        "streamingBatch": {$ref: "#/components/schemas/BatchLink"}
        "nodes": {type: array, items: {$ref: "#/components/schemas/NodeDetail"}}
        "edges": {type: array, items: {$ref: "#/components/schemas/SparkPlanGraphEdge"}}
        "firstPlan": {$ref: "#/components/schemas/FirstPlan"}
    TableUse:
      type: object
      additionalProperties: false
      required: ["name", "access", "operators", "sqlExecutionIds"]
      properties:
        "name": {type: string}
        "access": {$ref: "#/components/schemas/TableAccess"}
        "table": {type: string}
        "path": {type: string}
        "pathCount": {type: integer, format: int64}
        "format": {type: string}
        "operators": {type: integer, format: int64}
        "rows": {type: integer, format: int64}
        "bytes": {type: integer, format: int64}
        "files": {type: integer, format: int64}
        "sqlExecutionIds": {type: array, items: {type: integer, format: int64}}
    LineageEvent:
      type: object
      additionalProperties: false
      required: ["eventType", "eventTime", "producer", "schemaURL", "run", "job", "inputs", "outputs"]
      properties:
        "eventType": {type: string}
        "eventTime": {type: string}
        "producer": {type: string}
        "schemaURL": {type: string}
        "run": {$ref: "#/components/schemas/LineageRun"}
        "job": {$ref: "#/components/schemas/LineageJob"}
        "inputs": {type: array, items: {$ref: "#/components/schemas/LineageDataset"}}
        "outputs": {type: array, items: {$ref: "#/components/schemas/LineageDataset"}}
    JobPage:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/JobSummary"}}
    JobSummary:
      type: object
      additionalProperties: false
      required: ["jobId", "status", "name", "jobTags", "stages", "completedStages", "skippedStages", "failedStages", "partitions", "donePartitions", "tasks"]
      properties:
        "jobId": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/JobExecutionStatus"}
        "name": {type: string}
        "description": {type: string}
        "jobGroup": {type: string}
        "jobTags": {type: array, items: {type: string}}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "stages": {type: integer, format: int64}
        "completedStages": {type: integer, format: int64}
        "skippedStages": {type: integer, format: int64}
        "failedStages": {type: integer, format: int64}
        "partitions": {type: integer, format: int64}
        "donePartitions": {type: integer, format: int64}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "error": {type: string}
        "sqlExecutionId": {type: integer, format: int64}
        "user": {type: string}
        "sqlText": {type: string}
        "connectOperation": {$ref: "#/components/schemas/OperationLink"}
        "thriftOperation": {$ref: "#/components/schemas/OperationLink"}
        "streamingBatch": {$ref: "#/components/schemas/BatchLink"}
    JobStage:
      type: object
      additionalProperties: false
      required: ["stageId", "attemptId", "status", "name", "parentStageIds", "rdds"]
      properties:
        "stageId": {type: integer, format: int64}
        "attemptId": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/StageStatus"}
        "name": {type: string}
        "parentStageIds": {type: array, items: {type: integer, format: int64}}
        "rdds": {type: array, items: {$ref: "#/components/schemas/RddNode"}}
    StagePage:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/StageSummary"}}
    StageProfile:
      type: object
      additionalProperties: false
      required: ["stageId", "attemptId", "status", "name", "schedulingPool", "partitions", "donePartitions", "tasks", "taskTime", "cpuTime", "gcTime", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleReadBytes", "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled", "jobIds", "attemptIds", "callSite", "userCallSite", "resourceProfileId", "accumulators", "killedTasksSummary", "localities", "timeSplit", "taskErrors", "executors", "parentStageIds", "rdds"]
      properties:
        "stageId": {type: integer, format: int64}
        "attemptId": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/StageStatus"}
        "name": {type: string}
        "description": {type: string}
        "schedulingPool": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "partitions": {type: integer, format: int64}
        "donePartitions": {type: integer, format: int64}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "taskTime": {type: integer, format: int64}
        "cpuTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "error": {type: string}
        "jobIds": {type: array, items: {type: integer, format: int64}}
        "attemptIds": {type: array, items: {type: integer, format: int64}}
        "failureReason": {type: string}
        "callSite": {type: string}
        "userCallSite": {type: string}
        "resourceProfileId": {type: integer, format: int64}
        "accumulators": {type: array, items: {$ref: "#/components/schemas/AccumulableInfo"}}
        "killedTasksSummary": {type: object, additionalProperties: {type: integer, format: int64}}
        "speculationSummary": {$ref: "#/components/schemas/SpeculationStageSummary"}
        "localities": {type: object, additionalProperties: {type: integer, format: int64}}
        "timeSplit": {$ref: "#/components/schemas/TimeSplit"}
        "taskErrors": {type: array, items: {$ref: "#/components/schemas/TaskError"}}
        "executors": {type: array, items: {$ref: "#/components/schemas/ExecutorWork"}}
        "parentStageIds": {type: array, items: {type: integer, format: int64}}
        "rdds": {type: array, items: {$ref: "#/components/schemas/RddNode"}}
    SqlPage:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/SqlSummary"}}
    SqlSummary:
      type: object
      additionalProperties: false
      required: ["id", "status", "rootExecutionId", "childExecutionIds", "runningJobIds", "successJobIds", "failedJobIds"]
      properties:
        "id": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/ExecutionStatus"}
        "description": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "rootExecutionId": {type: integer, format: int64}
        "childExecutionIds": {type: array, items: {type: integer, format: int64}}
        "runningJobIds": {type: array, items: {type: integer, format: int64}}
        "successJobIds": {type: array, items: {type: integer, format: int64}}
        "failedJobIds": {type: array, items: {type: integer, format: int64}}
        "error": {type: string}
        "user": {type: string}
        "sqlText": {type: string}
        "connectOperation": {$ref: "#/components/schemas/OperationLink"}
        "thriftOperation": {$ref: "#/components/schemas/OperationLink"}
        "streamingBatch": {$ref: "#/components/schemas/BatchLink"}
    TaskPage:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/TaskData"}}
    PlacedTask:
      type: object
      additionalProperties: false
      required: ["stageId", "stageAttemptId", "taskId", "index", "attempt", "partitionId", "launchTime", "executorId", "host", "status", "taskLocality", "speculative", "accumulatorUpdates", "executorLogs", "schedulerDelay", "gettingResultTime"]
      properties:
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "taskId": {type: integer, format: int64}
        "index": {type: integer, format: int64}
        "attempt": {type: integer, format: int64}
        "partitionId": {type: integer, format: int64}
        "launchTime": {$ref: "#/components/schemas/Date"}
        "resultFetchStart": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "executorId": {type: string}
        "host": {type: string}
        "status": {$ref: "#/components/schemas/TaskStatus"}
        "taskLocality": {type: string}
        "speculative": {type: boolean}
        "accumulatorUpdates": {type: array, items: {$ref: "#/components/schemas/AccumulableInfo"}}
        "errorMessage": {type: string}
        "taskMetrics": {$ref: "#/components/schemas/TaskMetrics"}
        "executorLogs": {type: object, additionalProperties: {type: string}}
        "schedulerDelay": {type: integer, format: int64}
        "gettingResultTime": {type: integer, format: int64}
    TraceEvent:
      type: object
      additionalProperties: false
      required: ["ph", "name", "pid", "tid", "args"]
      properties:
        "ph": {type: string}
        "name": {type: string}
        "pid": {type: integer, format: int64}
        "tid": {type: integer, format: int64}
        "ts": {type: integer, format: int64}
        "dur": {type: integer, format: int64}
        "args": {type: object, additionalProperties: {type: string}}
    CoreUse:
      type: object
      additionalProperties: false
      required: ["start", "binWidth", "held", "used"]
      properties:
        "start": {type: integer, format: int64}
        "binWidth": {type: integer, format: int64}
        "held": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "used": {type: array, items: {$ref: "#/components/schemas/Double"}}
    ExecutorEventPage:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/ExecutorEvent"}}
    TaskTimeline:
      type: object
      additionalProperties: false
      required: ["start", "binWidth", "running", "failedOrKilled", "executorCount", "lanes", "taskCount"]
      properties:
        "start": {type: integer, format: int64}
        "binWidth": {type: integer, format: int64}
        "running": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "failedOrKilled": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "executorCount": {type: integer, format: int64}
        "lanes": {type: array, items: {$ref: "#/components/schemas/TaskLane"}}
        "taskCount": {type: integer, format: int64}
        "tasks": {type: array, items: {$ref: "#/components/schemas/TaskBar"}}
    Histogram:
      type: object
      additionalProperties: false
      required: ["start", "binWidth", "succeeded", "failedOrKilled", "unfinished"]
      properties:
        "start": {type: integer, format: int64}
        "binWidth": {type: integer, format: int64}
        "succeeded": {type: array, items: {type: integer, format: int64}}
        "failedOrKilled": {type: array, items: {type: integer, format: int64}}
        "unfinished": {type: array, items: {type: integer, format: int64}}
    OperationPage:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/Operation"}}
    Session:
      type: object
      additionalProperties: false
      required: ["sessionId", "userId", "startTimestamp", "finishTimestamp", "totalExecution", "totalTime"]
      properties:
        "sessionId": {type: string}
        "userId": {type: string}
        "ip": {type: string}
        "startTimestamp": {type: integer, format: int64}
        "finishTimestamp": {type: integer, format: int64}
        "totalExecution": {type: integer, format: int64}
        "totalTime": {type: integer, format: int64}
    Operation:
      type: object
      additionalProperties: false
      required: ["operationId", "sessionId", "userId", "statement", "state", "outcome", "startTimestamp", "finishTimestamp", "closeTimestamp", "duration", "executionTime", "sparkSessionTags", "jobIds", "sqlExecIds", "detail"]
      properties:
        "jobTag": {type: string}
        "groupId": {type: string}
        "operationId": {type: string}
        "sessionId": {type: string}
        "userId": {type: string}
        "statement": {type: string}
        "sqlText": {type: string}
        "state": {$ref: "#/components/schemas/OperationState"}
        "outcome": {$ref: "#/components/schemas/OperationOutcome"}
        "startTimestamp": {type: integer, format: int64}
        "finishTimestamp": {type: integer, format: int64}
        "closeTimestamp": {type: integer, format: int64}
        "duration": {type: integer, format: int64}
        "executionTime": {type: integer, format: int64}
        "sparkSessionTags": {type: array, items: {type: string}}
        "jobIds": {type: array, items: {type: string}}
        "sqlExecIds": {type: array, items: {type: string}}
        "detail": {type: string}
        "errorClass": {type: string}
        "producedRowCount": {type: integer, format: int64}
        "executionPlan": {type: string}
    BatchPage:
      type: object
      additionalProperties: false
      required: ["total", "sources", "items"]
      properties:
        "total": {type: integer, format: int64}
        "sources": {type: array, items: {type: string}}
        "items": {type: array, items: {$ref: "#/components/schemas/BatchRow"}}
    StreamingRun:
      type: object
      additionalProperties: false
      required: ["id", "runId", "status", "terminated", "isCutOff", "startTime", "duration", "batchCount", "numInputRows", "progressCount", "idleCount", "eventCount", "jobTags"]
      properties:
        "id": {type: string}
        "runId": {type: string}
        "name": {type: string}
        "status": {$ref: "#/components/schemas/StreamingRunStatus"}
        "terminated": {type: boolean}
        "isCutOff": {type: boolean}
        "startTime": {$ref: "#/components/schemas/Date"}
        "endTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "batchCount": {type: integer, format: int64}
        "firstBatchId": {type: integer, format: int64}
        "lastBatchId": {type: integer, format: int64}
        "numInputRows": {type: integer, format: int64}
        "progressCount": {type: integer, format: int64}
        "idleCount": {type: integer, format: int64}
        "eventCount": {type: integer, format: int64}
        "exception": {type: string}
        "errorClass": {type: string}
        "failedBatch": {$ref: "#/components/schemas/StreamingBatch"}
        "jobTags": {type: array, items: {type: string}}
    StreamingQueryProgress:
      type: object
      additionalProperties: false
      required: ["id", "runId", "name", "timestamp", "batchId", "batchDuration", "durationMs", "eventTime", "stateOperators", "sources", "sink", "numInputRows", "inputRowsPerSecond", "processedRowsPerSecond", "observedMetrics"]
      properties:
        "id": {type: string}
        "runId": {type: string}
        "name": {anyOf: [{type: string}, {type: "null"}]}
        "timestamp": {type: string}
        "batchId": {type: integer, format: int64}
        "batchDuration": {type: integer, format: int64}
        "durationMs": {type: object, additionalProperties: {type: integer, format: int64}}
        "eventTime": {type: object, additionalProperties: {type: string}}
        "stateOperators": {type: array, items: {$ref: "#/components/schemas/StateOperatorProgress"}}
        "sources": {type: array, items: {$ref: "#/components/schemas/SourceProgress"}}
        "sink": {$ref: "#/components/schemas/SinkProgress"}
        "numInputRows": {type: integer, format: int64}
        "inputRowsPerSecond": {$ref: "#/components/schemas/Double"}
        "processedRowsPerSecond": {$ref: "#/components/schemas/Double"}
        "observedMetrics": {type: object, additionalProperties: {}}
    StreamPoint:
      type: object
      additionalProperties: false
      required: ["time", "batchId", "reports", "numInputRows", "inputRowsPerSecond", "processedRowsPerSecond", "batchDuration", "stateRowsTotal", "stateRowsUpdated", "stateRowsDroppedByWatermark", "stateMemoryBytes", "maxBatchDuration", "durationMs", "stateCustomMetrics"]
      properties:
        "time": {type: integer, format: int64}
        "batchId": {type: integer, format: int64}
        "reports": {type: integer, format: int64}
        "numInputRows": {$ref: "#/components/schemas/Double"}
        "inputRowsPerSecond": {$ref: "#/components/schemas/Double"}
        "processedRowsPerSecond": {$ref: "#/components/schemas/Double"}
        "batchDuration": {$ref: "#/components/schemas/Double"}
        "stateRowsTotal": {$ref: "#/components/schemas/Double"}
        "stateRowsUpdated": {$ref: "#/components/schemas/Double"}
        "stateRowsDroppedByWatermark": {$ref: "#/components/schemas/Double"}
        "stateMemoryBytes": {$ref: "#/components/schemas/Double"}
        "maxBatchDuration": {type: integer, format: int64}
        "backlog": {type: integer, format: int64}
        "durationMs": {type: object, additionalProperties: {$ref: "#/components/schemas/Double"}}
        "stateCustomMetrics": {type: object, additionalProperties: {$ref: "#/components/schemas/Double"}}
        "watermark": {type: integer, format: int64}
    StreamingEvent:
      type: object
      additionalProperties: false
      required: ["type", "id", "runId"]
      properties:
        "type": {$ref: "#/components/schemas/StreamingEventType"}
        "id": {type: string}
        "runId": {type: string}
        "name": {}
        "timestamp": {type: string}
        "jobTags": {type: array, items: {type: string}}
        "progress": {$ref: "#/components/schemas/StreamingQueryProgress"}
        "exception": {}
        "errorClassOnException": {}
    StreamingBatch:
      type: object
      additionalProperties: false
      required: ["batchId", "jobIds", "sqlExecutionIds"]
      properties:
        "batchId": {type: integer, format: int64}
        "jobIds": {type: array, items: {type: integer, format: int64}}
        "sqlExecutionIds": {type: array, items: {type: integer, format: int64}}
        "progress": {$ref: "#/components/schemas/StreamingQueryProgress"}
    Action:
      type: object
      additionalProperties: false
      required: ["id", "category", "name", "description", "http-method", "url", "inputs"]
      properties:
        "id": {type: string}
        "category": {type: string}
        "name": {type: string}
        "description": {type: string}
        "http-method": {type: string}
        "url": {type: string}
        "inputs": {type: array, items: {$ref: "#/components/schemas/ActionInput"}}
    ExitReport:
      type: object
      additionalProperties: false
      required: ["id", "startTime", "exitCode", "reportTime"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "exitCode": {type: integer, format: int64}
        "message": {type: string}
        "reportedBy": {type: string}
        "reportTime": {$ref: "#/components/schemas/Date"}
    ServerSavepoint:
      type: object
      additionalProperties: false
      required: ["id", "appId", "state", "bytes", "attempts", "listed"]
      properties:
        "id": {type: string}
        "appId": {type: string}
        "state": {$ref: "#/components/schemas/SavepointState"}
        "problem": {type: string}
        "created": {$ref: "#/components/schemas/Date"}
        "createdBy": {type: string}
        "note": {type: string}
        "bytes": {type: integer, format: int64}
        "attempts": {type: array, items: {$ref: "#/components/schemas/SavedAttempt"}}
        "listed": {type: boolean}
    Savepoint:
      type: object
      additionalProperties: false
      required: ["id", "appId", "state", "bytes", "attempts"]
      properties:
        "id": {type: string}
        "appId": {type: string}
        "state": {$ref: "#/components/schemas/SavepointState"}
        "problem": {type: string}
        "created": {$ref: "#/components/schemas/Date"}
        "createdBy": {type: string}
        "note": {type: string}
        "bytes": {type: integer, format: int64}
        "attempts": {type: array, items: {$ref: "#/components/schemas/SavedAttempt"}}
    Run:
      type: object
      additionalProperties: false
      required: ["id", "name", "sparkUser", "appSparkVersion", "startTime", "duration", "logBytes", "outcome", "verdict", "confidence", "basis", "reason", "provisional", "outcomeSource", "allEventsSeen", "failedJobs"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "name": {type: string}
        "job": {type: string}
        "sparkUser": {type: string}
        "appSparkVersion": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "endTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "logBytes": {type: integer, format: int64}
        "outcome": {$ref: "#/components/schemas/Outcome"}
        "verdict": {$ref: "#/components/schemas/Verdict"}
        "confidence": {$ref: "#/components/schemas/Confidence"}
        "basis": {$ref: "#/components/schemas/OutcomeBasis"}
        "reason": {type: string}
        "provisional": {type: boolean}
        "cause": {type: string}
        "outcomeSource": {$ref: "#/components/schemas/OutcomeSource"}
        "allEventsSeen": {type: boolean}
        "failedJobs": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "team": {type: string}
        "charge": {$ref: "#/components/schemas/Charge"}
        "topFinding": {type: string}
        "usualDuration": {type: integer, format: int64}
        "earlierDurations": {type: array, items: {type: integer, format: int64}}
    FeedItem:
      type: object
      additionalProperties: false
      required: ["offset", "found", "id", "abandoned"]
      properties:
        "offset": {type: string}
        "found": {$ref: "#/components/schemas/Date"}
        "id": {type: string}
        "attemptId": {type: string}
        "abandoned": {type: boolean}
        "run": {$ref: "#/components/schemas/Run"}
    ComparedRun:
      type: object
      additionalProperties: false
      required: ["id", "name", "sparkUser", "appSparkVersion", "startTime", "duration", "logBytes", "outcome", "verdict", "confidence", "basis", "reason", "provisional", "outcomeSource", "allEventsSeen", "failedJobs", "failedJobIds"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "name": {type: string}
        "job": {type: string}
        "sparkUser": {type: string}
        "appSparkVersion": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "endTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "logBytes": {type: integer, format: int64}
        "outcome": {$ref: "#/components/schemas/Outcome"}
        "verdict": {$ref: "#/components/schemas/Verdict"}
        "confidence": {$ref: "#/components/schemas/Confidence"}
        "basis": {$ref: "#/components/schemas/OutcomeBasis"}
        "reason": {type: string}
        "provisional": {type: boolean}
        "cause": {type: string}
        "outcomeSource": {$ref: "#/components/schemas/OutcomeSource"}
        "allEventsSeen": {type: boolean}
        "failedJobs": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "team": {type: string}
        "charge": {$ref: "#/components/schemas/Charge"}
        "topFinding": {type: string}
        "usualDuration": {type: integer, format: int64}
        "earlierDurations": {type: array, items: {type: integer, format: int64}}
        "failedJobIds": {type: array, items: {type: integer, format: int64}}
    Change:
      type: object
      additionalProperties: false
      required: ["quantity", "label", "unit", "before", "after", "aboveNoise"]
      properties:
        "quantity": {$ref: "#/components/schemas/Quantity"}
        "label": {type: string}
        "unit": {$ref: "#/components/schemas/FigureUnit"}
        "before": {type: integer, format: int64}
        "after": {type: integer, format: int64}
        "aboveNoise": {type: boolean}
    Difference:
      type: object
      additionalProperties: false
      required: ["name", "section"]
      properties:
        "name": {type: string}
        "section": {$ref: "#/components/schemas/SettingSection"}
        "before": {type: string}
        "after": {type: string}
    ComparedParts:
      type: object
      additionalProperties: false
      required: ["matched", "changed", "pairs", "onlyBefore", "onlyAfter"]
      properties:
        "matched": {type: integer, format: int64}
        "changed": {type: integer, format: int64}
        "pairs": {type: array, items: {$ref: "#/components/schemas/ComparedPair"}}
        "onlyBefore": {$ref: "#/components/schemas/UnmatchedParts"}
        "onlyAfter": {$ref: "#/components/schemas/UnmatchedParts"}
    GateResult: {type: string, enum: ["skipped", "passed", "undecided", "broken"]}
    GateCheck:
      type: object
      additionalProperties: false
      required: ["budget", "result", "statement"]
      properties:
        "budget": {type: string}
        "result": {$ref: "#/components/schemas/GateResult"}
        "statement": {type: string}
        "value": {$ref: "#/components/schemas/Double"}
        "baseline": {$ref: "#/components/schemas/Double"}
        "limit": {$ref: "#/components/schemas/Double"}
    GateBaseline:
      type: object
      additionalProperties: false
      required: ["kind", "runs", "passedOver"]
      properties:
        "kind": {$ref: "#/components/schemas/BaselineKind"}
        "runs": {type: array, items: {$ref: "#/components/schemas/AttemptName"}}
        "passedOver": {type: array, items: {$ref: "#/components/schemas/AttemptName"}}
    FleetGroup:
      type: object
      additionalProperties: false
      required: ["applications", "failed", "abandoned", "succeededWithFailedJobs", "coreHours", "charge", "findings"]
      properties:
        "key": {type: string}
        "applications": {type: integer, format: int64}
        "failed": {type: integer, format: int64}
        "abandoned": {type: integer, format: int64}
        "succeededWithFailedJobs": {type: integer, format: int64}
        "coreHours": {$ref: "#/components/schemas/CoreHours"}
        "charge": {$ref: "#/components/schemas/Charge"}
        "findings": {type: array, items: {$ref: "#/components/schemas/FleetFinding"}}
    Priorities:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/Priority"}}
    FleetGroups:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/FleetGroup"}}
    Regressions:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/Regression"}}
    Trend:
      type: object
      additionalProperties: false
      required: ["drift", "runs"]
      properties:
        "job": {type: string}
        "drift": {type: array, items: {$ref: "#/components/schemas/Change"}}
        "runs": {type: array, items: {$ref: "#/components/schemas/TrendRun"}}
    QueryTable:
      type: object
      additionalProperties: false
      required: ["name", "description", "readsStores", "columns"]
      properties:
        "name": {type: string}
        "description": {type: string}
        "readsStores": {type: boolean}
        "columns": {type: array, items: {$ref: "#/components/schemas/QueryColumn"}}
    Question:
      type: object
      additionalProperties: false
      required: ["name", "title", "sql"]
      properties:
        "name": {type: string}
        "title": {type: string}
        "sql": {type: string}
    NewsItem:
      type: object
      additionalProperties: false
      required: ["kind", "text", "since", "ongoing", "runs", "jobs", "first", "latest"]
      properties:
        "kind": {$ref: "#/components/schemas/NewsKind"}
        "job": {type: string}
        "team": {type: string}
        "host": {type: string}
        "text": {type: string}
        "error": {type: string}
        "since": {$ref: "#/components/schemas/Date"}
        "ongoing": {type: boolean}
        "runs": {type: integer, format: int64}
        "jobs": {type: integer, format: int64}
        "rise": {$ref: "#/components/schemas/NewsRise"}
        "extraCoreHours": {$ref: "#/components/schemas/Double"}
        "extraCost": {$ref: "#/components/schemas/Double"}
        "first": {$ref: "#/components/schemas/NewsRun"}
        "latest": {$ref: "#/components/schemas/NewsRun"}
        "differences": {$ref: "#/components/schemas/NewsDifferences"}
        "note": {type: string}
    ReplayState: {type: string, enum: ["notStarted", "queued", "replaying", "following", "ready", "failed"]}
    ReplayReport:
      type: object
      additionalProperties: false
      required: ["bytesRead", "bytesTotal", "eventsRead", "linesSkipped", "taskEvents", "fastPathTaskEvents", "problemCount", "problems", "unknownEvents"]
      properties:
        "bytesRead": {type: integer, format: int64}
        "bytesTotal": {type: integer, format: int64}
        "eventsRead": {type: integer, format: int64}
        "linesSkipped": {type: integer, format: int64}
        "taskEvents": {type: integer, format: int64}
        "fastPathTaskEvents": {type: integer, format: int64}
        "problemCount": {type: integer, format: int64}
        "problems": {type: array, items: {$ref: "#/components/schemas/ReplayProblem"}}
        "unknownEvents": {type: array, items: {$ref: "#/components/schemas/UnknownEvent"}}
    JobExecutionStatus: {type: string, enum: ["RUNNING", "SUCCEEDED", "FAILED", "UNKNOWN"]}
    StageStatus: {type: string, enum: ["PENDING", "ACTIVE", "COMPLETE", "FAILED", "SKIPPED"]}
    AccumulableInfo:
      type: object
      additionalProperties: false
      required: ["id"]
      properties:
        "id": {type: integer, format: int64}
        "name": {type: string}
        "update": {type: string}
        "value": {type: string}
    ExecutorStageSummary:
      type: object
      additionalProperties: false
      required: ["taskTime", "failedTasks", "succeededTasks", "killedTasks", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleRead", "shuffleReadRecords", "shuffleWrite", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled", "isBlacklistedForStage", "isExcludedForStage"]
      properties:
        "taskTime": {type: integer, format: int64}
        "failedTasks": {type: integer, format: int64}
        "succeededTasks": {type: integer, format: int64}
        "killedTasks": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleRead": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWrite": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "isBlacklistedForStage": {type: boolean}
        "peakMemoryMetrics": {$ref: "#/components/schemas/ExecutorMetrics"}
        "isExcludedForStage": {type: boolean}
    SpeculationStageSummary:
      type: object
      additionalProperties: false
      required: ["numTasks", "numActiveTasks", "numCompletedTasks", "numFailedTasks", "numKilledTasks"]
      properties:
        "numTasks": {type: integer, format: int64}
        "numActiveTasks": {type: integer, format: int64}
        "numCompletedTasks": {type: integer, format: int64}
        "numFailedTasks": {type: integer, format: int64}
        "numKilledTasks": {type: integer, format: int64}
    ExecutorMetrics:
      type: object
      additionalProperties: false
      required: ["JVMHeapMemory", "JVMOffHeapMemory", "OnHeapExecutionMemory", "OffHeapExecutionMemory", "OnHeapStorageMemory", "OffHeapStorageMemory", "OnHeapUnifiedMemory", "OffHeapUnifiedMemory", "DirectPoolMemory", "MappedPoolMemory", "ProcessTreeJVMVMemory", "ProcessTreeJVMRSSMemory", "ProcessTreePythonVMemory", "ProcessTreePythonRSSMemory", "ProcessTreeOtherVMemory", "ProcessTreeOtherRSSMemory", "MinorGCCount", "MinorGCTime", "MajorGCCount", "MajorGCTime", "TotalGCTime", "ConcurrentGCCount", "ConcurrentGCTime"]
      properties:
        "JVMHeapMemory": {type: integer, format: int64}
        "JVMOffHeapMemory": {type: integer, format: int64}
        "OnHeapExecutionMemory": {type: integer, format: int64}
        "OffHeapExecutionMemory": {type: integer, format: int64}
        "OnHeapStorageMemory": {type: integer, format: int64}
        "OffHeapStorageMemory": {type: integer, format: int64}
        "OnHeapUnifiedMemory": {type: integer, format: int64}
        "OffHeapUnifiedMemory": {type: integer, format: int64}
        "DirectPoolMemory": {type: integer, format: int64}
        "MappedPoolMemory": {type: integer, format: int64}
        "ProcessTreeJVMVMemory": {type: integer, format: int64}
        "ProcessTreeJVMRSSMemory": {type: integer, format: int64}
        "ProcessTreePythonVMemory": {type: integer, format: int64}
        "ProcessTreePythonRSSMemory": {type: integer, format: int64}
        "ProcessTreeOtherVMemory": {type: integer, format: int64}
        "ProcessTreeOtherRSSMemory": {type: integer, format: int64}
        "MinorGCCount": {type: integer, format: int64}
        "MinorGCTime": {type: integer, format: int64}
        "MajorGCCount": {type: integer, format: int64}
        "MajorGCTime": {type: integer, format: int64}
        "TotalGCTime": {type: integer, format: int64}
        "ConcurrentGCCount": {type: integer, format: int64}
        "ConcurrentGCTime": {type: integer, format: int64}
    ExecutorMetricsDistributions:
      type: object
      additionalProperties: false
      required: ["quantiles", "taskTime", "failedTasks", "succeededTasks", "killedTasks", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleRead", "shuffleReadRecords", "shuffleWrite", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled", "peakMemoryMetrics"]
      properties:
        "quantiles": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "taskTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "failedTasks": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "succeededTasks": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "killedTasks": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "inputBytes": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "inputRecords": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "outputBytes": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "outputRecords": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "shuffleRead": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "shuffleReadRecords": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "shuffleWrite": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "shuffleWriteRecords": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "memoryBytesSpilled": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "diskBytesSpilled": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "peakMemoryMetrics": {type: object, additionalProperties: {type: array, items: {$ref: "#/components/schemas/Double"}}}
    TaskStatus: {type: string, enum: ["RUNNING", "GET RESULT", "SUCCESS", "FAILED", "KILLED", "UNKNOWN"]}
    TaskMetrics:
      type: object
      additionalProperties: false
      required: ["executorDeserializeTime", "executorDeserializeCpuTime", "executorRunTime", "executorCpuTime", "resultSize", "jvmGcTime", "resultSerializationTime", "memoryBytesSpilled", "diskBytesSpilled", "peakExecutionMemory", "inputMetrics", "outputMetrics", "shuffleReadMetrics", "shuffleWriteMetrics"]
      properties:
        "executorDeserializeTime": {type: integer, format: int64}
        "executorDeserializeCpuTime": {type: integer, format: int64}
        "executorRunTime": {type: integer, format: int64}
        "executorCpuTime": {type: integer, format: int64}
        "resultSize": {type: integer, format: int64}
        "jvmGcTime": {type: integer, format: int64}
        "resultSerializationTime": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "peakExecutionMemory": {type: integer, format: int64}
        "inputMetrics": {$ref: "#/components/schemas/InputMetrics"}
        "outputMetrics": {$ref: "#/components/schemas/OutputMetrics"}
        "shuffleReadMetrics": {$ref: "#/components/schemas/ShuffleReadMetrics"}
        "shuffleWriteMetrics": {$ref: "#/components/schemas/ShuffleWriteMetrics"}
    InputMetricDistributions:
      type: object
      additionalProperties: false
      required: ["bytesRead", "recordsRead"]
      properties:
        "bytesRead": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "recordsRead": {type: array, items: {$ref: "#/components/schemas/Double"}}
    OutputMetricDistributions:
      type: object
      additionalProperties: false
      required: ["bytesWritten", "recordsWritten"]
      properties:
        "bytesWritten": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "recordsWritten": {type: array, items: {$ref: "#/components/schemas/Double"}}
    ShuffleReadMetricDistributions:
      type: object
      additionalProperties: false
      required: ["readBytes", "readRecords", "remoteBlocksFetched", "localBlocksFetched", "fetchWaitTime", "remoteBytesRead", "remoteBytesReadToDisk", "totalBlocksFetched", "remoteReqsDuration", "shufflePushReadMetricsDist"]
      properties:
        "readBytes": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "readRecords": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteBlocksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "localBlocksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "fetchWaitTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteBytesRead": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteBytesReadToDisk": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "totalBlocksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteReqsDuration": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "shufflePushReadMetricsDist": {$ref: "#/components/schemas/ShufflePushReadMetricDistributions"}
    ShuffleWriteMetricDistributions:
      type: object
      additionalProperties: false
      required: ["writeBytes", "writeRecords", "writeTime"]
      properties:
        "writeBytes": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "writeRecords": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "writeTime": {type: array, items: {$ref: "#/components/schemas/Double"}}
    MemoryMetrics:
      type: object
      additionalProperties: false
      required: ["usedOnHeapStorageMemory", "usedOffHeapStorageMemory", "totalOnHeapStorageMemory", "totalOffHeapStorageMemory"]
      properties:
        "usedOnHeapStorageMemory": {type: integer, format: int64}
        "usedOffHeapStorageMemory": {type: integer, format: int64}
        "totalOnHeapStorageMemory": {type: integer, format: int64}
        "totalOffHeapStorageMemory": {type: integer, format: int64}
    ResourceInformation:
      type: object
      additionalProperties: false
      required: ["name", "addresses"]
      properties:
        "name": {type: string}
        "addresses": {type: array, items: {type: string}}
    RDDDataDistribution:
      type: object
      additionalProperties: false
      required: ["memoryUsed", "memoryRemaining", "diskUsed"]
      properties:
        "address": {type: string}
        "memoryUsed": {type: integer, format: int64}
        "memoryRemaining": {type: integer, format: int64}
        "diskUsed": {type: integer, format: int64}
        "onHeapMemoryUsed": {type: integer, format: int64}
        "offHeapMemoryUsed": {type: integer, format: int64}
        "onHeapMemoryRemaining": {type: integer, format: int64}
        "offHeapMemoryRemaining": {type: integer, format: int64}
    RDDPartitionInfo:
      type: object
      additionalProperties: false
      required: ["blockName", "storageLevel", "memoryUsed", "diskUsed", "executors"]
      properties:
        "blockName": {type: string}
        "storageLevel": {type: string}
        "memoryUsed": {type: integer, format: int64}
        "diskUsed": {type: integer, format: int64}
        "executors": {type: array, items: {type: string}}
    RuntimeInfo:
      type: object
      additionalProperties: false
      required: []
      properties:
        "javaVersion": {type: string}
        "javaHome": {type: string}
        "scalaVersion": {type: string}
    ResourceProfileInfo:
      type: object
      additionalProperties: false
      required: ["id", "executorResources", "taskResources"]
      properties:
        "id": {type: integer, format: int64}
        "executorResources": {type: object, additionalProperties: {$ref: "#/components/schemas/ExecutorResourceRequest"}}
        "taskResources": {type: object, additionalProperties: {$ref: "#/components/schemas/TaskResourceRequest"}}
    ExecutionStatus: {type: string, enum: ["RUNNING", "COMPLETED", "FAILED"]}
    Node:
      type: object
      additionalProperties: false
      required: ["nodeId", "nodeName", "metrics"]
      properties:
        "nodeId": {type: integer, format: int64}
        "nodeName": {type: string}
        "wholeStageCodegenId": {type: integer, format: int64}
        "metrics": {type: array, items: {$ref: "#/components/schemas/Metric"}}
    SparkPlanGraphEdge:
      type: object
      additionalProperties: false
      required: ["fromId", "toId"]
      properties:
        "fromId": {type: integer, format: int64}
        "toId": {type: integer, format: int64}
    ExecutionGroup:
      type: object
      additionalProperties: false
      required: ["id", "status", "submissionTime", "duration", "jobIds", "subExecutions"]
      properties:
        "id": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/ExecutionStatus"}
        "description": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "jobIds": {type: array, items: {type: integer, format: int64}}
        "queryId": {type: string}
        "errorMessage": {type: string}
        "rootExecutionId": {type: integer, format: int64}
        "subExecutions": {type: array, items: {$ref: "#/components/schemas/ExecutionRow"}}
    OperationLink:
      type: object
      additionalProperties: false
      required: ["operationId", "sessionId", "userId"]
      properties:
        "operationId": {type: string}
        "sessionId": {type: string}
        "userId": {type: string}
        "jobTag": {type: string}
    BatchLink:
      type: object
      additionalProperties: false
      required: ["id", "runId", "batchId"]
      properties:
        "id": {type: string}
        "runId": {type: string}
        "batchId": {type: integer, format: int64}
    StageNodes:
      type: object
      additionalProperties: false
      required: ["sqlExecutionId", "nodeIds"]
      properties:
        "sqlExecutionId": {type: integer, format: int64}
        "nodeIds": {type: array, items: {type: integer, format: int64}}
    ExecutorRow:
      type: object
      additionalProperties: false
      required: ["id", "isActive", "rddBlocks", "memoryUsed", "diskUsed", "totalCores", "maxTasks", "activeTasks", "failedTasks", "completedTasks", "totalTasks", "totalDuration", "totalGCTime", "totalInputBytes", "totalShuffleRead", "totalShuffleWrite", "isBlacklisted", "maxMemory", "addTime", "executorLogs", "blacklistedInStages", "attributes", "resources", "resourceProfileId", "isExcluded", "excludedInStages", "status", "work"]
      properties:
        "id": {type: string}
        "hostPort": {type: string}
        "isActive": {type: boolean}
        "rddBlocks": {type: integer, format: int64}
        "memoryUsed": {type: integer, format: int64}
        "diskUsed": {type: integer, format: int64}
        "totalCores": {type: integer, format: int64}
        "maxTasks": {type: integer, format: int64}
        "activeTasks": {type: integer, format: int64}
        "failedTasks": {type: integer, format: int64}
        "completedTasks": {type: integer, format: int64}
        "totalTasks": {type: integer, format: int64}
        "totalDuration": {type: integer, format: int64}
        "totalGCTime": {type: integer, format: int64}
        "totalInputBytes": {type: integer, format: int64}
        "totalShuffleRead": {type: integer, format: int64}
        "totalShuffleWrite": {type: integer, format: int64}
        "isBlacklisted": {type: boolean}
        "maxMemory": {type: integer, format: int64}
        "addTime": {$ref: "#/components/schemas/Date"}
        "removeTime": {$ref: "#/components/schemas/Date"}
        "removeReason": {type: string}
        "executorLogs": {type: object, additionalProperties: {type: string}}
        "memoryMetrics": {$ref: "#/components/schemas/MemoryMetrics"}
        "blacklistedInStages": {type: array, items: {type: integer, format: int64}}
        "peakMemoryMetrics": {$ref: "#/components/schemas/ExecutorMetrics"}
        "attributes": {type: object, additionalProperties: {type: string}}
        "resources": {type: object, additionalProperties: {$ref: "#/components/schemas/ResourceInformation"}}
        "resourceProfileId": {type: integer, format: int64}
        "isExcluded": {type: boolean}
        "excludedInStages": {type: array, items: {type: integer, format: int64}}
        "status": {$ref: "#/components/schemas/ExecutorStatus"}
        "work": {$ref: "#/components/schemas/Work"}
    Outcome: {type: string, enum: ["succeeded", "succeededWithFailedJobs", "failed", "running", "abandoned", "unknown"]}
    Verdict: {type: string, enum: ["succeeded", "recovered", "survived", "cancelled", "failed", "interrupted", "cutShort", "running"]}
    Confidence: {type: string, enum: ["certain", "likely", "unsure"]}
    OutcomeBasis: {type: string, enum: ["exitReport", "exitCode", "laterAttempt", "stoppedShort", "lessThanUsual", "lastWorkFailed", "failedAfterOutput", "failedLongBeforeEnd", "writeNotRepeated", "littleFollowedFailure", "stoppedInWork", "serviceStopped", "cleanupFailed", "wentOnAfterFailure", "outlivesErrors", "lastWorkCancelled", "streamStopped", "noFailureLogged", "noWork", "logGrows", "noEndEvent", "writtenLately", "tailOnly"]}
    TaskCounts:
      type: object
      additionalProperties: false
      required: ["running", "succeeded", "failed", "killed", "resubmitted"]
      properties:
        "running": {type: integer, format: int64}
        "succeeded": {type: integer, format: int64}
        "failed": {type: integer, format: int64}
        "killed": {type: integer, format: int64}
        "resubmitted": {type: integer, format: int64}
    TimeSplit:
      type: object
      additionalProperties: false
      required: ["schedulerDelay", "deserialize", "shuffleRead", "compute", "shuffleWrite", "serialize", "gettingResult", "failedOrKilled", "unfinished"]
      properties:
        "schedulerDelay": {type: integer, format: int64}
        "deserialize": {type: integer, format: int64}
        "shuffleRead": {type: integer, format: int64}
        "compute": {type: integer, format: int64}
        "shuffleWrite": {type: integer, format: int64}
        "serialize": {type: integer, format: int64}
        "gettingResult": {type: integer, format: int64}
        "failedOrKilled": {type: integer, format: int64}
        "unfinished": {type: integer, format: int64}
    TaskError:
      type: object
      additionalProperties: false
      required: ["count", "message", "stageId", "stageAttemptId", "taskId"]
      properties:
        "count": {type: integer, format: int64}
        "message": {type: string}
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "taskId": {type: integer, format: int64}
    LogGaps:
      type: object
      additionalProperties: false
      required: ["linesSkipped", "problems", "missingJobs", "missingTasks", "endsWithoutStart", "neverEnded"]
      properties:
        "linesSkipped": {type: integer, format: int64}
        "problems": {type: integer, format: int64}
        "missingJobs": {type: integer, format: int64}
        "missingTasks": {type: integer, format: int64}
        "endsWithoutStart": {type: integer, format: int64}
        "neverEnded": {type: integer, format: int64}
    Match:
      type: object
      additionalProperties: false
      required: ["kind", "field", "excerpt", "isMixed"]
      properties:
        "kind": {$ref: "#/components/schemas/MatchKind"}
        "field": {type: string}
        "excerpt": {type: string}
        "isMixed": {type: boolean}
        "jobId": {type: integer, format: int64}
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "taskId": {type: integer, format: int64}
        "count": {type: integer, format: int64}
        "sqlExecutionId": {type: integer, format: int64}
        "executorId": {type: string}
    RootCause:
      type: object
      additionalProperties: false
      required: ["heading", "fatal", "inferred", "explained", "time", "explanation", "kind", "title", "message", "wrappedIn", "place", "settings", "executors"]
      properties:
        "heading": {type: string}
        "fatal": {type: boolean}
        "inferred": {type: boolean}
        "explained": {type: boolean}
        "time": {$ref: "#/components/schemas/Date"}
        "explanation": {type: array, items: {type: string}}
        "taskIndex": {type: integer, format: int64}
        "taskFailures": {type: integer, format: int64}
        "user": {type: string}
        "sqlText": {type: string}
        "kind": {$ref: "#/components/schemas/ErrorKind"}
        "title": {type: string}
        "message": {type: string}
        "errorClass": {type: string}
        "wrappedIn": {type: array, items: {type: string}}
        "userFrame": {type: string}
        "place": {$ref: "#/components/schemas/ErrorPlace"}
        "nextStep": {type: string}
        "settings": {type: object, additionalProperties: {type: string}}
        "executors": {type: array, items: {$ref: "#/components/schemas/ErrorExecutor"}}
        "trace": {type: string}
    ErrorGroup:
      type: object
      additionalProperties: false
      required: ["role", "pattern", "firstTime", "lastTime", "tasks", "stages", "jobs", "sqlExecutions", "operations", "streamingRuns", "lostExecutors", "hostCount", "hosts", "kind", "title", "message", "wrappedIn", "place", "settings", "executors"]
      properties:
        "role": {$ref: "#/components/schemas/ErrorRole"}
        "symptomOf": {type: integer, format: int64}
        "pattern": {type: string}
        "firstTime": {$ref: "#/components/schemas/Date"}
        "lastTime": {$ref: "#/components/schemas/Date"}
        "tasks": {$ref: "#/components/schemas/IdSample"}
        "stages": {$ref: "#/components/schemas/IdSample"}
        "jobs": {$ref: "#/components/schemas/IdSample"}
        "sqlExecutions": {$ref: "#/components/schemas/IdSample"}
        "operations": {type: integer, format: int64}
        "streamingRuns": {type: integer, format: int64}
        "lostExecutors": {type: integer, format: int64}
        "hostCount": {type: integer, format: int64}
        "hosts": {type: object, additionalProperties: {type: integer, format: int64}}
        "kind": {$ref: "#/components/schemas/ErrorKind"}
        "title": {type: string}
        "message": {type: string}
        "errorClass": {type: string}
        "wrappedIn": {type: array, items: {type: string}}
        "userFrame": {type: string}
        "place": {$ref: "#/components/schemas/ErrorPlace"}
        "nextStep": {type: string}
        "settings": {type: object, additionalProperties: {type: string}}
        "executors": {type: array, items: {$ref: "#/components/schemas/ErrorExecutor"}}
        "trace": {type: string}
    TimelineEntry:
      type: object
      additionalProperties: false
      required: ["time", "text"]
      properties:
        "time": {$ref: "#/components/schemas/Date"}
        "text": {type: string}
        "place": {$ref: "#/components/schemas/ErrorPlace"}
    Finding:
      type: object
      additionalProperties: false
      required: ["kind", "occurrences", "wallTime", "coreTime", "share", "saving", "title", "statement", "figures", "links", "nextStep", "changes"]
      properties:
        "kind": {$ref: "#/components/schemas/FindingKind"}
        "occurrences": {type: integer, format: int64}
        "wallTime": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "share": {$ref: "#/components/schemas/Double"}
        "saving": {$ref: "#/components/schemas/Charge"}
        "title": {type: string}
        "statement": {type: string}
        "callSite": {type: string}
        "operator": {type: string}
        "table": {type: string}
        "keys": {type: array, items: {type: string}}
        "figures": {type: array, items: {$ref: "#/components/schemas/Figure"}}
        "links": {type: array, items: {$ref: "#/components/schemas/FindingLink"}}
        "nextStep": {type: string}
        "changes": {type: array, items: {$ref: "#/components/schemas/Remedy"}}
    FindingCost:
      type: object
      additionalProperties: false
      required: ["kind", "occurrences", "wallTime", "coreTime", "share", "saving"]
      properties:
        "kind": {$ref: "#/components/schemas/FindingKind"}
        "occurrences": {type: integer, format: int64}
        "wallTime": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "share": {$ref: "#/components/schemas/Double"}
        "saving": {$ref: "#/components/schemas/Charge"}
    CoreAccount:
      type: object
      additionalProperties: false
      required: ["held", "used", "idle", "wasted"]
      properties:
        "held": {type: integer, format: int64}
        "used": {type: integer, format: int64}
        "idle": {type: integer, format: int64}
        "wasted": {type: integer, format: int64}
    Charge:
      type: object
      additionalProperties: false
      required: ["coreHours", "memoryGibHours", "gpuHours"]
      properties:
        "coreHours": {$ref: "#/components/schemas/Double"}
        "memoryGibHours": {$ref: "#/components/schemas/Double"}
        "gpuHours": {$ref: "#/components/schemas/Double"}
        "cost": {$ref: "#/components/schemas/Double"}
    TimeProfile:
      type: object
      additionalProperties: false
      required: ["taskTime", "operatorTime", "operators", "tables", "callSites"]
      properties:
        "taskTime": {type: integer, format: int64}
        "operatorTime": {type: integer, format: int64}
        "operators": {type: array, items: {$ref: "#/components/schemas/TimeShare"}}
        "tables": {type: array, items: {$ref: "#/components/schemas/TimeShare"}}
        "callSites": {type: array, items: {$ref: "#/components/schemas/TimeShare"}}
    CriticalPath:
      type: object
      additionalProperties: false
      required: ["duration", "stageTime", "driverTime", "unknownTime", "waitTime", "stepCount", "steps"]
      properties:
        "duration": {type: integer, format: int64}
        "stageTime": {type: integer, format: int64}
        "driverTime": {type: integer, format: int64}
        "unknownTime": {type: integer, format: int64}
        "waitTime": {type: integer, format: int64}
        "stepCount": {type: integer, format: int64}
        "steps": {type: array, items: {$ref: "#/components/schemas/PathStep"}}
    Prices:
      type: object
      additionalProperties: false
      required: []
      properties:
        "core": {$ref: "#/components/schemas/Double"}
        "gib": {$ref: "#/components/schemas/Double"}
        "gpu": {$ref: "#/components/schemas/Double"}
        "currency": {type: string}
    CostPart:
      type: object
      additionalProperties: false
      required: ["name", "share", "coreHours", "memoryGibHours", "gpuHours"]
      properties:
        "id": {type: integer, format: int64}
        "user": {type: string}
        "name": {type: string}
        "share": {$ref: "#/components/schemas/Double"}
        "coreHours": {$ref: "#/components/schemas/Double"}
        "memoryGibHours": {$ref: "#/components/schemas/Double"}
        "gpuHours": {$ref: "#/components/schemas/Double"}
        "cost": {$ref: "#/components/schemas/Double"}
    ModelFit:
      type: object
      additionalProperties: false
      required: ["measured", "simulated", "error"]
      properties:
        "measured": {type: integer, format: int64}
        "simulated": {type: integer, format: int64}
        "error": {$ref: "#/components/schemas/Double"}
    Prediction:
      type: object
      additionalProperties: false
      required: []
      properties:
        "cores": {type: integer, format: int64}
        "executors": {type: integer, format: int64}
        "executorCores": {type: integer, format: int64}
        "duration": {type: integer, format: int64}
        "durationLow": {type: integer, format: int64}
        "durationHigh": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "resources": {$ref: "#/components/schemas/Charge"}
        "cost": {$ref: "#/components/schemas/Double"}
    MeasuredRun:
      type: object
      additionalProperties: false
      required: ["id", "startTime", "cores", "duration", "inputBytes", "isLearntFrom"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "cores": {type: integer, format: int64}
        "duration": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "resources": {$ref: "#/components/schemas/Charge"}
        "cost": {$ref: "#/components/schemas/Double"}
        "isLearntFrom": {type: boolean}
    Goal: {type: string, enum: ["cost", "time", "deadline"]}
    Proposal:
      type: object
      additionalProperties: false
      required: ["key", "current", "proposed", "reason", "evidence"]
      properties:
        "key": {type: string}
        "current": {type: string}
        "proposed": {type: string}
        "reason": {type: string}
        "evidence": {type: array, items: {$ref: "#/components/schemas/Figure"}}
    FollowUp:
      type: object
      additionalProperties: false
      required: ["advisedId", "goal", "keys", "measured", "succeeded"]
      properties:
        "advisedId": {type: string}
        "goal": {$ref: "#/components/schemas/Goal"}
        "keys": {type: array, items: {type: string}}
        "predicted": {$ref: "#/components/schemas/Prediction"}
        "measured": {$ref: "#/components/schemas/MeasuredRun"}
        "succeeded": {type: boolean}
    NodeDetail:
      type: object
      additionalProperties: false
      required: ["nodeId", "nodeName", "description", "stageIds", "kind", "engine", "isCut", "areRowsEstimated", "ownTime", "measuredTime", "isMeasured", "metrics"]
      properties:
        "nodeId": {type: integer, format: int64}
        "nodeName": {type: string}
        "description": {type: string}
        "clusterNodeId": {type: integer, format: int64}
        "stageIds": {type: array, items: {type: integer, format: int64}}
        "kind": {$ref: "#/components/schemas/OperatorKind"}
        "engine": {$ref: "#/components/schemas/Engine"}
        "table": {type: string}
        "path": {type: string}
        "pathCount": {type: integer, format: int64}
        "format": {type: string}
        "partitionColumns": {type: array, items: {type: string}}
        "partitionFilters": {type: array, items: {type: string}}
        "pushedFilters": {type: array, items: {type: string}}
        "unpushedFilters": {type: array, items: {type: string}}
        "condition": {type: string}
        "joinMethod": {type: string}
        "joinType": {type: string}
        "buildSide": {type: string}
        "keys": {type: array, items: {type: string}}
        "rightKeys": {type: array, items: {type: string}}
        "partitioning": {type: string}
        "partitions": {type: integer, format: int64}
        "requestedBy": {type: string}
        "udfs": {type: array, items: {type: string}}
        "isCut": {type: boolean}
        "rowsIn": {type: integer, format: int64}
        "rowsOut": {type: integer, format: int64}
        "areRowsEstimated": {type: boolean}
        "bytes": {type: integer, format: int64}
        "files": {type: integer, format: int64}
        "skippedFiles": {type: integer, format: int64}
        "deleteFiles": {type: integer, format: int64}
        "partitionsRead": {type: integer, format: int64}
        "spilledBytes": {type: integer, format: int64}
        "ownTime": {$ref: "#/components/schemas/Double"}
        "measuredTime": {$ref: "#/components/schemas/Double"}
        "isMeasured": {type: boolean}
        "metrics": {type: array, items: {$ref: "#/components/schemas/MetricDetail"}}
    FirstPlan:
      type: object
      additionalProperties: false
      required: ["changes", "nodes", "edges"]
      properties:
        "changes": {type: array, items: {type: string}}
        "nodes": {type: array, items: {$ref: "#/components/schemas/NodeDetail"}}
        "edges": {type: array, items: {$ref: "#/components/schemas/SparkPlanGraphEdge"}}
    TableAccess: {type: string, enum: ["read", "write"]}
    LineageRun:
      type: object
      additionalProperties: false
      required: ["runId"]
      properties:
        "runId": {type: string}
    LineageJob:
      type: object
      additionalProperties: false
      required: ["namespace", "name"]
      properties:
        "namespace": {type: string}
        "name": {type: string}
    LineageDataset:
      type: object
      additionalProperties: false
      required: ["namespace", "name"]
      properties:
        "namespace": {type: string}
        "name": {type: string}
        "inputFacets": {type: object, additionalProperties: {$ref: "#/components/schemas/StatisticsFacet"}}
        "outputFacets": {type: object, additionalProperties: {$ref: "#/components/schemas/StatisticsFacet"}}
    RddNode:
      type: object
      additionalProperties: false
      required: ["rddId", "name", "callSite", "scopes", "parentIds", "cached", "barrier", "indeterminate"]
      properties:
        "rddId": {type: integer, format: int64}
        "name": {type: string}
        "callSite": {type: string}
        "scopes": {type: array, items: {$ref: "#/components/schemas/RddScope"}}
        "parentIds": {type: array, items: {type: integer, format: int64}}
        "cached": {type: boolean}
        "barrier": {type: boolean}
        "indeterminate": {type: boolean}
    StageSummary:
      type: object
      additionalProperties: false
      required: ["stageId", "attemptId", "status", "name", "schedulingPool", "partitions", "donePartitions", "tasks", "taskTime", "cpuTime", "gcTime", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleReadBytes", "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled", "jobIds"]
      properties:
        "stageId": {type: integer, format: int64}
        "attemptId": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/StageStatus"}
        "name": {type: string}
        "description": {type: string}
        "schedulingPool": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "completionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "partitions": {type: integer, format: int64}
        "donePartitions": {type: integer, format: int64}
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "taskTime": {type: integer, format: int64}
        "cpuTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "error": {type: string}
        "jobIds": {type: array, items: {type: integer, format: int64}}
    ExecutorEvent:
      type: object
      additionalProperties: false
      required: ["time", "type"]
      properties:
        "time": {$ref: "#/components/schemas/Date"}
        "type": {$ref: "#/components/schemas/ExecutorChange"}
        "executorId": {type: string}
        "host": {type: string}
        "reason": {type: string}
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "failures": {type: integer, format: int64}
    TaskLane:
      type: object
      additionalProperties: false
      required: ["executorId", "host", "running"]
      properties:
        "executorId": {type: string}
        "host": {type: string}
        "running": {type: array, items: {$ref: "#/components/schemas/Double"}}
    TaskBar:
      type: object
      additionalProperties: false
      required: ["taskId", "index", "attempt", "executorId", "status", "start", "duration", "timeSplit"]
      properties:
        "taskId": {type: integer, format: int64}
        "index": {type: integer, format: int64}
        "attempt": {type: integer, format: int64}
        "executorId": {type: string}
        "status": {$ref: "#/components/schemas/TaskStatus"}
        "start": {type: integer, format: int64}
        "duration": {type: integer, format: int64}
        "timeSplit": {$ref: "#/components/schemas/TimeSplit"}
    OperationState: {type: string, enum: ["STARTED", "COMPILED", "READY", "CANCELED", "TIMEDOUT", "FAILED", "FINISHED", "CLOSED"]}
    OperationOutcome: {type: string, enum: ["running", "finished", "failed", "canceled"]}
    BatchRow:
      type: object
      additionalProperties: false
      required: ["batchId", "time", "batchDuration", "numInputRows", "stateRowsTotal"]
      properties:
        "batchId": {type: integer, format: int64}
        "time": {type: integer, format: int64}
        "batchDuration": {type: integer, format: int64}
        "numInputRows": {type: integer, format: int64}
        "numOutputRows": {type: integer, format: int64}
        "stateRowsTotal": {type: integer, format: int64}
        "backlog": {type: integer, format: int64}
        "watermark": {type: integer, format: int64}
    StreamingRunStatus: {type: string, enum: ["running", "stopped", "failed"]}
    StateOperatorProgress:
      type: object
      additionalProperties: false
      required: ["operatorName", "numRowsTotal", "numRowsUpdated", "allUpdatesTimeMs", "numRowsRemoved", "allRemovalsTimeMs", "commitTimeMs", "memoryUsedBytes", "numRowsDroppedByWatermark", "numShufflePartitions", "numStateStoreInstances", "customMetrics"]
      properties:
        "operatorName": {type: string}
        "numRowsTotal": {type: integer, format: int64}
        "numRowsUpdated": {type: integer, format: int64}
        "allUpdatesTimeMs": {type: integer, format: int64}
        "numRowsRemoved": {type: integer, format: int64}
        "allRemovalsTimeMs": {type: integer, format: int64}
        "commitTimeMs": {type: integer, format: int64}
        "memoryUsedBytes": {type: integer, format: int64}
        "numRowsDroppedByWatermark": {type: integer, format: int64}
        "numShufflePartitions": {type: integer, format: int64}
        "numStateStoreInstances": {type: integer, format: int64}
        "customMetrics": {type: object, additionalProperties: {type: integer, format: int64}}
    SourceProgress:
      type: object
      additionalProperties: false
      required: ["description", "startOffset", "endOffset", "latestOffset", "numInputRows", "inputRowsPerSecond", "processedRowsPerSecond", "metrics"]
      properties:
        "description": {type: string}
        "startOffset": {anyOf: [{type: string}, {type: "null"}]}
        "endOffset": {anyOf: [{type: string}, {type: "null"}]}
        "latestOffset": {anyOf: [{type: string}, {type: "null"}]}
        "numInputRows": {type: integer, format: int64}
        "inputRowsPerSecond": {$ref: "#/components/schemas/Double"}
        "processedRowsPerSecond": {$ref: "#/components/schemas/Double"}
        "metrics": {type: object, additionalProperties: {type: string}}
    SinkProgress:
      type: object
      additionalProperties: false
      required: ["description", "numOutputRows", "metrics"]
      properties:
        "description": {type: string}
        "numOutputRows": {type: integer, format: int64}
        "metrics": {type: object, additionalProperties: {type: string}}
    StreamingEventType: {type: string, enum: ["QueryStartedEvent", "QueryProgressEvent", "QueryIdleEvent", "QueryTerminatedEvent"]}
    ActionInput:
      type: object
      additionalProperties: false
      required: ["name", "type", "options"]
      properties:
        "name": {type: string}
        "type": {$ref: "#/components/schemas/ActionInputType"}
        "options": {type: array, items: {type: string}}
        "labels": {type: array, items: {type: string}}
    SavepointState: {type: string, enum: ["saved", "restored", "damaged", "newerFormat", "disposed"]}
    SavedAttempt:
      type: object
      additionalProperties: false
      required: ["id", "name", "sparkUser", "appSparkVersion", "startTime", "lastUpdated", "completed", "logBytes"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "name": {type: string}
        "sparkUser": {type: string}
        "appSparkVersion": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "lastUpdated": {$ref: "#/components/schemas/Date"}
        "completed": {type: boolean}
        "logBytes": {type: integer, format: int64}
    OutcomeSource: {type: string, enum: ["none", "tail", "index"]}
    Quantity: {type: string, enum: ["duration", "taskTime", "gcTime", "inputBytes", "outputBytes", "shuffleReadBytes", "shuffleWriteBytes", "memoryBytesSpilled", "diskBytesSpilled", "succeededTasks", "failedTasks", "executors", "coreTime"]}
    FigureUnit: {type: string, enum: ["count", "bytes", "ms", "ratio", "share"]}
    SettingSection: {type: string, enum: ["spark", "session", "hadoop", "system", "metrics", "runtime", "classpath", "command"]}
    ComparedPair:
      type: object
      additionalProperties: false
      required: ["before", "after", "matchedBy", "changes"]
      properties:
        "before": {$ref: "#/components/schemas/ComparedPart"}
        "after": {$ref: "#/components/schemas/ComparedPart"}
        "matchedBy": {$ref: "#/components/schemas/Likeness"}
        "changes": {type: array, items: {$ref: "#/components/schemas/Change"}}
        "plan": {$ref: "#/components/schemas/PlanChange"}
        "partitioning": {$ref: "#/components/schemas/PartitioningChange"}
    UnmatchedParts:
      type: object
      additionalProperties: false
      required: ["total", "items"]
      properties:
        "total": {type: integer, format: int64}
        "items": {type: array, items: {$ref: "#/components/schemas/ComparedPart"}}
    BaselineKind: {type: string, enum: ["median", "last", "pinned"]}
    AttemptName:
      type: object
      additionalProperties: false
      required: ["id"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
    CoreHours:
      type: object
      additionalProperties: false
      required: ["held", "used", "idle", "wasted", "inFailedRuns"]
      properties:
        "held": {$ref: "#/components/schemas/Double"}
        "used": {$ref: "#/components/schemas/Double"}
        "idle": {$ref: "#/components/schemas/Double"}
        "wasted": {$ref: "#/components/schemas/Double"}
        "inFailedRuns": {$ref: "#/components/schemas/Double"}
    FleetFinding:
      type: object
      additionalProperties: false
      required: ["kind", "title", "applications", "coreHours", "wallHours", "saving"]
      properties:
        "kind": {$ref: "#/components/schemas/FindingKind"}
        "title": {type: string}
        "applications": {type: integer, format: int64}
        "coreHours": {$ref: "#/components/schemas/Double"}
        "wallHours": {$ref: "#/components/schemas/Double"}
        "saving": {$ref: "#/components/schemas/Charge"}
    Priority:
      type: object
      additionalProperties: false
      required: ["job", "kind", "title", "change", "id", "runsPerMonth", "monthlySaving"]
      properties:
        "job": {type: string}
        "team": {type: string}
        "kind": {$ref: "#/components/schemas/FindingKind"}
        "title": {type: string}
        "change": {type: string}
        "id": {type: string}
        "attemptId": {type: string}
        "runsPerMonth": {$ref: "#/components/schemas/Double"}
        "monthlySaving": {$ref: "#/components/schemas/Charge"}
    Regression:
      type: object
      additionalProperties: false
      required: ["job", "id", "runs", "since", "outliers"]
      properties:
        "job": {type: string}
        "id": {type: string}
        "attemptId": {type: string}
        "runs": {type: integer, format: int64}
        "since": {$ref: "#/components/schemas/Date"}
        "outliers": {type: array, items: {$ref: "#/components/schemas/Outlier"}}
    TrendRun:
      type: object
      additionalProperties: false
      required: ["id", "startTime", "outcome", "duration", "inputBytes", "shuffleWriteBytes", "diskBytesSpilled", "outliers"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
        "outcome": {$ref: "#/components/schemas/Outcome"}
        "duration": {type: integer, format: int64}
        "coreTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
        "outliers": {type: array, items: {$ref: "#/components/schemas/Outlier"}}
    QueryColumn:
      type: object
      additionalProperties: false
      required: ["name", "type", "description"]
      properties:
        "name": {type: string}
        "type": {type: string}
        "description": {type: string}
        "values": {type: array, items: {type: string}}
    NewsKind: {type: string, enum: ["failing", "stopped", "badHost", "slower", "dearer", "newError"]}
    NewsRise:
      type: object
      additionalProperties: false
      required: ["value", "usual", "expected", "priced"]
      properties:
        "value": {$ref: "#/components/schemas/Double"}
        "usual": {$ref: "#/components/schemas/Double"}
        "expected": {$ref: "#/components/schemas/Double"}
        "priced": {type: boolean}
    NewsRun:
      type: object
      additionalProperties: false
      required: ["id", "startTime"]
      properties:
        "id": {type: string}
        "attemptId": {type: string}
        "startTime": {$ref: "#/components/schemas/Date"}
    NewsDifferences:
      type: object
      additionalProperties: false
      required: ["before", "settings", "changes", "operators", "newTables", "newFindings", "omitted"]
      properties:
        "before": {$ref: "#/components/schemas/NewsRun"}
        "settings": {type: array, items: {$ref: "#/components/schemas/Difference"}}
        "changes": {type: array, items: {$ref: "#/components/schemas/Change"}}
        "operators": {type: array, items: {$ref: "#/components/schemas/OperatorChange"}}
        "newTables": {type: array, items: {type: string}}
        "newFindings": {type: array, items: {type: string}}
        "omitted": {type: integer, format: int64}
    ReplayProblem:
      type: object
      additionalProperties: false
      required: ["file", "cause"]
      properties:
        "file": {type: string}
        "line": {type: integer, format: int64}
        "cause": {type: string}
    UnknownEvent:
      type: object
      additionalProperties: false
      required: ["name", "count", "file", "line"]
      properties:
        "name": {type: string}
        "count": {type: integer, format: int64}
        "file": {type: string}
        "line": {type: integer, format: int64}
    InputMetrics:
      type: object
      additionalProperties: false
      required: ["bytesRead", "recordsRead"]
      properties:
        "bytesRead": {type: integer, format: int64}
        "recordsRead": {type: integer, format: int64}
    OutputMetrics:
      type: object
      additionalProperties: false
      required: ["bytesWritten", "recordsWritten"]
      properties:
        "bytesWritten": {type: integer, format: int64}
        "recordsWritten": {type: integer, format: int64}
    ShuffleReadMetrics:
      type: object
      additionalProperties: false
      required: ["remoteBlocksFetched", "localBlocksFetched", "fetchWaitTime", "remoteBytesRead", "remoteBytesReadToDisk", "localBytesRead", "recordsRead", "remoteReqsDuration", "shufflePushReadMetrics"]
      properties:
        "remoteBlocksFetched": {type: integer, format: int64}
        "localBlocksFetched": {type: integer, format: int64}
        "fetchWaitTime": {type: integer, format: int64}
        "remoteBytesRead": {type: integer, format: int64}
        "remoteBytesReadToDisk": {type: integer, format: int64}
        "localBytesRead": {type: integer, format: int64}
        "recordsRead": {type: integer, format: int64}
        "remoteReqsDuration": {type: integer, format: int64}
        "shufflePushReadMetrics": {$ref: "#/components/schemas/ShufflePushReadMetrics"}
    ShuffleWriteMetrics:
      type: object
      additionalProperties: false
      required: ["bytesWritten", "writeTime", "recordsWritten"]
      properties:
        "bytesWritten": {type: integer, format: int64}
        "writeTime": {type: integer, format: int64}
        "recordsWritten": {type: integer, format: int64}
    ShufflePushReadMetricDistributions:
      type: object
      additionalProperties: false
      required: ["corruptMergedBlockChunks", "mergedFetchFallbackCount", "remoteMergedBlocksFetched", "localMergedBlocksFetched", "remoteMergedChunksFetched", "localMergedChunksFetched", "remoteMergedBytesRead", "localMergedBytesRead", "remoteMergedReqsDuration"]
      properties:
        "corruptMergedBlockChunks": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "mergedFetchFallbackCount": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteMergedBlocksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "localMergedBlocksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteMergedChunksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "localMergedChunksFetched": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteMergedBytesRead": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "localMergedBytesRead": {type: array, items: {$ref: "#/components/schemas/Double"}}
        "remoteMergedReqsDuration": {type: array, items: {$ref: "#/components/schemas/Double"}}
    ExecutorResourceRequest:
      type: object
      additionalProperties: false
      required: ["resourceName", "amount", "discoveryScript", "vendor"]
      properties:
        "resourceName": {type: string}
        "amount": {type: integer, format: int64}
        "discoveryScript": {type: string}
        "vendor": {type: string}
    TaskResourceRequest:
      type: object
      additionalProperties: false
      required: ["resourceName", "amount"]
      properties:
        "resourceName": {type: string}
        "amount": {$ref: "#/components/schemas/Double"}
    Metric:
      type: object
      additionalProperties: false
      required: ["name", "value"]
      properties:
        "name": {type: string}
        "value": {type: string}
    ExecutionRow:
      type: object
      additionalProperties: false
      required: ["id", "status", "submissionTime", "duration", "jobIds"]
      properties:
        "id": {type: integer, format: int64}
        "status": {$ref: "#/components/schemas/ExecutionStatus"}
        "description": {type: string}
        "submissionTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "jobIds": {type: array, items: {type: integer, format: int64}}
        "queryId": {type: string}
        "errorMessage": {type: string}
        "rootExecutionId": {type: integer, format: int64}
    ExecutorStatus: {type: string, enum: ["alive", "removed", "excluded"]}
    Work:
      type: object
      additionalProperties: false
      required: ["tasks", "taskTime", "cpuTime", "gcTime", "inputBytes", "inputRecords", "outputBytes", "outputRecords", "shuffleReadBytes", "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords", "memoryBytesSpilled", "diskBytesSpilled"]
      properties:
        "tasks": {$ref: "#/components/schemas/TaskCounts"}
        "taskTime": {type: integer, format: int64}
        "cpuTime": {type: integer, format: int64}
        "gcTime": {type: integer, format: int64}
        "inputBytes": {type: integer, format: int64}
        "inputRecords": {type: integer, format: int64}
        "outputBytes": {type: integer, format: int64}
        "outputRecords": {type: integer, format: int64}
        "shuffleReadBytes": {type: integer, format: int64}
        "shuffleReadRecords": {type: integer, format: int64}
        "shuffleWriteBytes": {type: integer, format: int64}
        "shuffleWriteRecords": {type: integer, format: int64}
        "memoryBytesSpilled": {type: integer, format: int64}
        "diskBytesSpilled": {type: integer, format: int64}
    MatchKind: {type: string, enum: ["task", "stage", "job", "sql", "executor"]}
    ErrorKind: {type: string, enum: ["driverMemory", "gpuMemory", "containerMemory", "nativeMemory", "sizeLimit", "heapMemory", "pythonMemory", "diskFull", "resultSize", "broadcastTimeout", "broadcastSize", "pythonCrash", "executorReleased", "preempted", "heartbeatTimeout", "executorKilled", "executorTerminated", "executorCrashed", "executorLost", "fetchFailure", "serialization", "missingCode", "accessDenied", "missingFile", "network", "badData", "unreadableFile", "analysis", "offHeapMemory", "stackOverflow", "openFiles", "gpuFault", "sidecar", "noExecutors", "stopped", "indeterminateRetry", "pythonVersion", "throttled", "connectionPool", "unavailable", "writeConflict", "commitUnknown", "streamDataLoss", "streamSourceChanged", "alreadyExists", "constraint", "mergeDuplicates", "schemaMismatch", "raised", "pythonException", "exception", "exitCode", "logStops", "shutdown", "cancelledAfterFailure", "notNeeded", "cancelled"]}
    ErrorPlace:
      type: object
      additionalProperties: false
      required: ["label"]
      properties:
        "label": {type: string}
        "jobId": {type: integer, format: int64}
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "taskId": {type: integer, format: int64}
        "sqlExecutionId": {type: integer, format: int64}
        "nodeId": {type: integer, format: int64}
        "executorId": {type: string}
        "runId": {type: string}
        "connectOperation": {$ref: "#/components/schemas/OperationLink"}
        "thriftOperation": {$ref: "#/components/schemas/OperationLink"}
        "streamingBatch": {$ref: "#/components/schemas/BatchLink"}
    ErrorExecutor:
      type: object
      additionalProperties: false
      required: ["executorId", "executorLogs"]
      properties:
        "executorId": {type: string}
        "host": {type: string}
        "removeTime": {$ref: "#/components/schemas/Date"}
        "executorLogs": {type: object, additionalProperties: {type: string}}
    ErrorRole: {type: string, enum: ["cause", "symptom", "failure", "tolerated", "harmless"]}
    IdSample:
      type: object
      additionalProperties: false
      required: ["count", "ids"]
      properties:
        "count": {type: integer, format: int64}
        "ids": {type: array, items: {type: integer, format: int64}}
    FindingKind: {type: string, enum: ["dataSkew", "slowHost", "stragglers", "spill", "gcPressure", "outOfMemory", "lostExecutors", "wastedWork", "idleExecutors", "driverGaps", "tooFewPartitions", "tooManyPartitions", "smallFilesRead", "smallFilesWritten", "largeBroadcast", "explodingJoin", "unusedMemory", "streamBehind", "hungTask", "pythonUdf", "repeatedWork", "noPruning", "unpushedFilter", "narrowRepartition", "fileListing", "missedBroadcast", "crossJoin", "globalWindow", "unusedCache", "evictedCache", "unusedOffHeap", "executorWait", "coreWait"]}
    Figure:
      type: object
      additionalProperties: false
      required: ["name", "value", "unit", "text"]
      properties:
        "name": {type: string}
        "value": {$ref: "#/components/schemas/Double"}
        "unit": {$ref: "#/components/schemas/FigureUnit"}
        "text": {type: string}
    FindingLink:
      type: object
      additionalProperties: false
      required: ["label"]
      properties:
        "label": {type: string}
        "jobId": {type: integer, format: int64}
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "taskId": {type: integer, format: int64}
        "sqlExecutionId": {type: integer, format: int64}
        "nodeId": {type: integer, format: int64}
        "executorId": {type: string}
        "runId": {type: string}
    Remedy:
      type: object
      additionalProperties: false
      required: ["isDefault", "proposed"]
      properties:
        "setting": {type: string}
        "current": {type: string}
        "isDefault": {type: boolean}
        "proposed": {type: string}
    TimeShare:
      type: object
      additionalProperties: false
      required: ["name", "time", "measuredTime", "share"]
      properties:
        "name": {type: string}
        "time": {$ref: "#/components/schemas/Double"}
        "measuredTime": {$ref: "#/components/schemas/Double"}
        "share": {$ref: "#/components/schemas/Double"}
        "sqlExecutionId": {type: integer, format: int64}
        "nodeId": {type: integer, format: int64}
        "stageId": {type: integer, format: int64}
    PathStep:
      type: object
      additionalProperties: false
      required: ["startTime", "duration", "name"]
      properties:
        "startTime": {$ref: "#/components/schemas/Date"}
        "duration": {type: integer, format: int64}
        "name": {type: string}
        "jobId": {type: integer, format: int64}
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "sqlExecutionId": {type: integer, format: int64}
        "waitsFor": {type: string}
    OperatorKind: {type: string, enum: ["other", "wrapper", "scan", "cacheScan", "source", "filter", "project", "conversion", "generate", "aggregate", "sort", "window", "join", "union", "limit", "shuffle", "shuffleRead", "coalesce", "broadcast", "subquery", "python", "function", "state", "write", "command"]}
    Engine: {type: string, enum: ["spark", "photon", "rapids", "gluten", "comet"]}
    MetricDetail:
      type: object
      additionalProperties: false
      required: ["name", "accumulatorId", "type", "unit", "count", "total", "min", "median", "max"]
      properties:
        "name": {type: string}
        "accumulatorId": {type: integer, format: int64}
        "type": {$ref: "#/components/schemas/MetricType"}
        "unit": {type: string}
        "count": {type: integer, format: int64}
        "total": {$ref: "#/components/schemas/Double"}
        "min": {$ref: "#/components/schemas/Double"}
        "median": {$ref: "#/components/schemas/Double"}
        "max": {$ref: "#/components/schemas/Double"}
        "maxAt": {$ref: "#/components/schemas/TaskPlace"}
    StatisticsFacet:
      type: object
      additionalProperties: false
      required: ["_producer", "_schemaURL"]
      properties:
        "_producer": {type: string}
        "_schemaURL": {type: string}
        "rowCount": {type: integer, format: int64}
        "size": {type: integer, format: int64}
        "fileCount": {type: integer, format: int64}
    RddScope:
      type: object
      additionalProperties: false
      required: ["id", "name"]
      properties:
        "id": {type: string}
        "name": {type: string}
    ExecutorChange: {type: string, enum: ["added", "removed", "excluded", "unexcluded"]}
    ActionInputType: {type: string, enum: ["single-select", "multi-select", "text"]}
    ComparedPart:
      type: object
      additionalProperties: false
      required: ["id", "title", "status", "duration", "taskTime"]
      properties:
        "id": {type: integer, format: int64}
        "attemptId": {type: integer, format: int64}
        "sqlExecutionId": {type: integer, format: int64}
        "title": {type: string}
        "status": {type: string}
        "duration": {type: integer, format: int64}
        "taskTime": {type: integer, format: int64}
    Likeness: {type: string, enum: ["callSite", "similarCallSite", "shape"]}
    PlanChange:
      type: object
      additionalProperties: false
      required: ["summary", "operators"]
      properties:
        "summary": {type: string}
        "operators": {type: array, items: {$ref: "#/components/schemas/OperatorChange"}}
    PartitioningChange:
      type: object
      additionalProperties: false
      required: ["before", "after"]
      properties:
        "before": {type: string}
        "after": {type: string}
    Outlier:
      type: object
      additionalProperties: false
      required: ["quantity", "label", "unit", "value", "usual"]
      properties:
        "quantity": {$ref: "#/components/schemas/Quantity"}
        "label": {type: string}
        "unit": {$ref: "#/components/schemas/FigureUnit"}
        "value": {type: integer, format: int64}
        "usual": {type: integer, format: int64}
    OperatorChange:
      type: object
      additionalProperties: false
      required: ["name", "before", "after"]
      properties:
        "name": {type: string}
        "before": {type: integer, format: int64}
        "after": {type: integer, format: int64}
    ShufflePushReadMetrics:
      type: object
      additionalProperties: false
      required: ["corruptMergedBlockChunks", "mergedFetchFallbackCount", "remoteMergedBlocksFetched", "localMergedBlocksFetched", "remoteMergedChunksFetched", "localMergedChunksFetched", "remoteMergedBytesRead", "localMergedBytesRead", "remoteMergedReqsDuration"]
      properties:
        "corruptMergedBlockChunks": {type: integer, format: int64}
        "mergedFetchFallbackCount": {type: integer, format: int64}
        "remoteMergedBlocksFetched": {type: integer, format: int64}
        "localMergedBlocksFetched": {type: integer, format: int64}
        "remoteMergedChunksFetched": {type: integer, format: int64}
        "localMergedChunksFetched": {type: integer, format: int64}
        "remoteMergedBytesRead": {type: integer, format: int64}
        "localMergedBytesRead": {type: integer, format: int64}
        "remoteMergedReqsDuration": {type: integer, format: int64}
    MetricType: {type: string, enum: ["sum", "size", "timing", "nsTiming", "average", "pythonSize", "custom", "count", "maximum", "minimum"]}
    TaskPlace:
      type: object
      additionalProperties: false
      required: ["stageId", "stageAttemptId", "taskId"]
      properties:
        "stageId": {type: integer, format: int64}
        "stageAttemptId": {type: integer, format: int64}
        "taskId": {type: integer, format: int64}
  responses:
    Error:
      description: What went wrong. Only the 409 for an ambiguous id is JSON.
      content: {text/plain: {schema: {type: string}}, application/json: {}}
