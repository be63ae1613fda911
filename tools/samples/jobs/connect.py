"""A Connect server and three users, whose ids collide in every way that Spark allows."""

import contextlib
import threading
import time
from urllib.parse import quote

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.connect.session import SparkSession as Client

OWN_SESSION = "11111111-1111-4111-8111-111111111111"
TWIN_SESSION = "22222222-2222-4222-8222-222222222222"
TWIN_OPERATION = "33333333-3333-4333-8333-333333333333"

server = SparkSession.builder.getOrCreate()


def connect(user: str, session: str) -> Client:
    port = server.conf.get("spark.connect.grpc.binding.port")
    return Client(f"sc://127.0.0.1:{port}/;user_id={quote(user, safe='')};session_id={session}")


def run_as_twin(user: Client, rows: int) -> None:
    # The public API always draws a fresh operation id.
    request = user.client._execute_plan_request_with_metadata()
    request.operation_id = TWIN_OPERATION
    request.plan.CopyFrom(user.range(0, rows, 1, 1)._plan.to_proto(user.client))
    user.client._execute_and_fetch(request, {})


def interrupt_once_running(user: Client) -> None:
    while not server.sparkContext.statusTracker().getActiveStageIds():
        time.sleep(0.1)
    time.sleep(0.5)
    user.interruptAll()


alice = connect("tenant/alice", OWN_SESSION)
alice.addTag("reports")
alice.addTag("café crème")
alice.sql("SELECT id % 3 AS bucket, count(*) AS total FROM range(0, 90, 1, 2) GROUP BY 1").collect()
alice.clearTags()
# Each distinct scalar subquery is a job of its own.
alice.sql(
    "SELECT " + ", ".join(f"(SELECT id FROM range({n}, {n + 1}, 1, 1)) AS c{n}" for n in range(11)),
).collect()
run_as_twin(alice, 3)

bob = connect("bob", TWIN_SESSION)
run_as_twin(bob, 5)
bob.sql("SET fs.s3a.secret.key=fake-secret-in-a-statement")
bob.range(0, 2, 1, 1).write.format("noop").option("password", "fake-password-in-an-option").mode("append").save()
for statement in ("SELECT * FROM missing_table", "SELECT 1 / id FROM range(0, 2, 1, 1)"):
    with contextlib.suppress(PySparkException):
        bob.sql(statement).collect()
time.sleep(0.5)

carol = connect("carol", TWIN_SESSION)
carol.range(0, 4, 1, 1).collect()
time.sleep(0.5)

interrupter = threading.Thread(target=interrupt_once_running, args=(bob,))
interrupter.start()
with contextlib.suppress(PySparkException):
    bob.range(0, 1, 1, 1).selectExpr("reflect('java.lang.Thread', 'sleep', id + 60000)").collect()
interrupter.join()

alice.stop()
bob.stop()
carol.client.close()  # Hangs up without releasing the session, which so stays open.
time.sleep(1)
server.stop()
