import type { RedactionReport } from "@playhead/recording";
import { type ReactNode, memo } from "react";
import { CoverageList } from "../feed/CoverageLine";
import { useViewing } from "../hooks";
import { coverageFor } from "../model/coverage";
import { environmentFacts } from "../model/environment";
import { formatCount } from "../model/format";
import { redactionCount } from "../model/redaction";
import { patternOf } from "../model/search";
import { Facts, Part, RawJson } from "./parts";
import "./EnvironmentPanel.css";

function Report({ report }: { report: RedactionReport | undefined }): ReactNode {
  if (!report) return <p className="notice warning">There is no report: the server has not redacted this recording.</p>;
  const { policyVersion, counts, rulesOff } = report;
  return (
    <>
      <p>
        {formatCount(redactionCount(report), "redaction")} under{" "}
        {policyVersion ? `version ${policyVersion} of the project's policy` : "the built-in policy"}.{" "}
        <span className="muted">One marker stands for one value throughout. Text on the page shows as asterisks.</span>
      </p>
      {rulesOff?.length ? <p className="notice warning">Rules turned off: {rulesOff.join(", ")}</p> : null}
      {counts.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Rule</th>
              <th>Channel</th>
              <th>Count</th>
            </tr>
          </thead>
          <tbody>
            {counts.map(({ rule, channel, count }, index) => (
              <tr key={index}>
                <td>{rule}</td>
                <td>{channel}</td>
                <td>{formatCount(count)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

interface Props {
  redactions: RedactionReport | undefined;
  query: string;
}

export const EnvironmentPanel = memo(function EnvironmentPanel({ redactions, query }: Props): ReactNode {
  const { recording } = useViewing();
  const pattern = patternOf(query);
  const facts = environmentFacts(recording).filter(
    ([name, value]) => value && (pattern?.test(`${name} ${value}`) ?? true),
  );
  return (
    <div className="environment details-content" tabIndex={0}>
      <div>
        <Part title="Environment">
          {facts.length ? <Facts facts={facts} /> : <p className="muted">Nothing here matches the search.</p>}
        </Part>
        <RawJson value={recording.environment} />
      </div>
      <Part title="Coverage">
        <CoverageList entries={coverageFor("environment", recording.coverage)} />
      </Part>
      <Part title="Redaction report">
        <Report report={redactions} />
      </Part>
    </div>
  );
});
