import { useAppApi, type Api } from "../api/client";
import { Section } from "../components/layout";
import { Operations } from "../components/operations";
import { SERVICES, sessionLink, type Service } from "../components/origin";
import { Loaded } from "../components/states";
import { amount, LocalTable, moment, optional, text, type Column } from "../components/table";
import { Line } from "../components/values";
import { useLinks } from "../lib/application";
import { count, duration } from "../lib/format";

export const sessionsPage = (service: Service) =>
  function SessionsPage() {
    const links = useLinks();
    const columns: Column<Api["Session"]>[] = [
      {
        title: "Session",
        kind: "wide",
        value: (session) => session.sessionId,
        cell: (session) => <Line text={session.sessionId} href={sessionLink(links, service, session)} />,
      },
      text("User", (session) => session.userId),
      text("Address", (session) => session.ip, optional),
      moment("Opened", (session) => session.startTimestamp),
      moment("Closed", (session) => session.finishTimestamp),
      amount("Duration", duration, (session) => session.totalTime),
      amount("Operations", count, (session) => session.totalExecution),
    ];
    return (
      <Loaded from={useAppApi(`${service}/sessions`, { length: -1 })} what="the sessions">
        {(sessions) => (
          <>
            <Section title={`${SERVICES[service].name} sessions`}>
              <LocalTable
                name="sessions"
                sort="-Opened"
                columns={columns}
                rows={sessions}
                length={10}
                empty="The log holds no sessions."
              />
            </Section>
            <Operations service={service} />
          </>
        )}
      </Loaded>
    );
  };
