import { useAppApi, type Api } from "../api/client";
import { TextFilter } from "../components/controls";
import { Section } from "../components/layout";
import { Empty, Loaded } from "../components/states";
import { Pairs } from "../components/table";
import { contains, count } from "../lib/format";
import { useParam } from "../lib/location";

type Environment = Api["ApplicationEnvironmentInfo"];

function profileRow({ id, executorResources, taskResources }: Api["ResourceProfileInfo"]): string[] {
  const forExecutors = Object.values(executorResources).map(({ resourceName, amount, vendor, discoveryScript }) =>
    [`${resourceName}: ${amount}`, vendor, discoveryScript].filter(Boolean).join(", "),
  );
  const forTasks = Object.values(taskResources).map(({ resourceName, amount }) => `${resourceName}: ${amount}`);
  return [String(id), forExecutors.join("\n"), forTasks.join("\n")];
}

function groupsOf({
  runtime,
  ...all
}: Environment): { name: string; title: string; rows: string[][]; titles?: string[] }[] {
  const versions = {
    "Java version": runtime.javaVersion,
    "Java home": runtime.javaHome,
    "Scala version": runtime.scalaVersion,
  };
  return [
    { name: "spark", title: "Spark properties", rows: all.sparkProperties },
    {
      name: "profiles",
      title: "Resource profiles",
      rows: all.resourceProfiles.map(profileRow),
      titles: ["Profile", "Each executor", "Each task"],
    },
    {
      name: "runtime",
      title: "Runtime",
      rows: Object.entries(versions).flatMap(([name, value]) => (value ? [[name, value]] : [])),
    },
    { name: "system", title: "System properties", rows: all.systemProperties },
    { name: "metrics", title: "Metrics properties", rows: all.metricsProperties },
    { name: "hadoop", title: "Hadoop properties", rows: all.hadoopProperties },
    { name: "classpath", title: "Classpath", rows: all.classpathEntries, titles: ["Entry", "Source"] },
  ];
}

function Groups({ environment }: { environment: Environment }) {
  const sought = useParam("text");
  const groups = groupsOf(environment)
    .map((group) => ({ ...group, rows: group.rows.filter((row) => contains(row.join("="), sought)) }))
    .filter((group) => group.rows.length > 0);
  const reveal = (title: string) => document.querySelector(`section[aria-label="${title}"]`)?.scrollIntoView();
  return (
    <>
      <div class="toolbar">
        <TextFilter name="text" label="Search names and values" />
        {groups.map(({ title, rows }) => (
          <button key={title} class="plain" onClick={() => reveal(title)}>
            {title} <span class="muted">{count(rows.length)}</span>
          </button>
        ))}
      </div>
      {groups.map(({ title, ...table }) => (
        <Section key={title} title={title}>
          <Pairs {...table} />
        </Section>
      ))}
      {!groups.length && <Empty>{sought ? "No setting matches." : "The log does not record the environment."}</Empty>}
    </>
  );
}

export function EnvironmentPage() {
  return (
    <Loaded from={useAppApi("environment", {})} what="the environment">
      {(environment) => <Groups environment={environment} />}
    </Loaded>
  );
}
