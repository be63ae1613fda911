// Logs for what the samples lack, with only the keys that matter to a test.
import { appendFileSync } from "node:fs";
import { join } from "node:path";

const START = 1_700_000_000_000;
const SQL = "org.apache.spark.sql.execution.ui.SparkListener";

export const operator = (nodeName, children = [], metrics = []) => ({
  nodeName,
  simpleString: nodeName,
  children,
  metrics,
});

export class Log {
  #lines = [];
  #tasks = 0;

  /** `now` stamps each event. */
  constructor(id, { name = id, user = "ann", attempt, now = START } = {}) {
    this.file = attempt ? `${id}_${attempt}` : id;
    this.now = now;
    this.add("LogStart", { "Spark Version": "4.1.2" });
    this.add("ApplicationStart", {
      "App Name": name,
      "App ID": id,
      "App Attempt ID": attempt,
      Timestamp: now,
      User: user,
    });
  }

  line(text) {
    this.#lines.push(`${text}\n`);
    return this;
  }

  add(name, body) {
    return this.line(JSON.stringify({ Event: name.includes(".") ? name : `SparkListener${name}`, ...body }));
  }

  executor(id, host, logs = {}) {
    const info = { Host: host, "Total Cores": 2, "Log Urls": logs };
    return this.add("ExecutorAdded", { Timestamp: this.now, "Executor ID": id, "Executor Info": info });
  }

  /** A job of one stage, both of that id. A task is `{ duration, host, error }`, and the job fails with its last. */
  job(id, tasks, { properties = {}, stage = {} } = {}) {
    const info = {
      "Stage ID": id,
      "Stage Name": `stage ${id}`,
      "Number of Tasks": tasks.length,
      "Submission Time": this.now,
      ...stage,
    };
    this.add("JobStart", { "Job ID": id, "Submission Time": this.now, "Stage Infos": [info], Properties: properties });
    this.add("StageSubmitted", { "Stage Info": info, Properties: properties });
    tasks.forEach((task, index) => this.#task(id, index, task));
    this.now += tasks.reduce((longest, { duration }) => Math.max(longest, duration), 0);
    const error = tasks.at(-1)?.error;
    this.add("StageCompleted", { "Stage Info": { ...info, "Completion Time": this.now, "Failure Reason": error } });
    const result = error ? { Result: "JobFailed", Exception: { Message: error } } : { Result: "JobSucceeded" };
    return this.add("JobEnd", { "Job ID": id, "Completion Time": this.now, "Job Result": result });
  }

  #task(stage, index, { duration, host = "host", error }) {
    const info = { "Task ID": this.#tasks++, Index: index, "Launch Time": this.now, "Executor ID": "1", Host: host };
    this.add("TaskStart", { "Stage ID": stage, "Task Info": info });
    this.add("TaskEnd", {
      "Stage ID": stage,
      "Task End Reason": { Reason: error ? "ExceptionFailure" : "Success", "Full Stack Trace": error },
      "Task Info": { ...info, "Finish Time": this.now + duration, Failed: Boolean(error) },
      "Task Metrics": { "Executor Run Time": duration },
    });
  }

  query(executionId, sparkPlanInfo, more = {}) {
    this.add(`${SQL}SQLExecutionStart`, { executionId, description: "query", sparkPlanInfo, time: this.now, ...more });
    return this.add(`${SQL}SQLExecutionEnd`, { executionId, time: this.now, errorMessage: more.errorMessage ?? "" });
  }

  end() {
    return this.add("ApplicationEnd", { Timestamp: this.now });
  }

  /** Appends what is new since the last call. */
  write(directory, suffix = "") {
    appendFileSync(join(directory, this.file + suffix), this.#lines.splice(0).join(""));
    return this;
  }
}
