import { noticesThatApply } from "../../audit/notices";
import type { SurveyOptions } from "../../audit/options";
import type { Survey } from "../../audit/survey";
import { reportOn } from "../../audit/verdict";
import type { Notice } from "../../report";

/** The audit's warnings, and reasons why the commands may not do what the plan shows. */
export function warningsFor(
  survey: Survey,
  options: SurveyOptions,
  hasCommands: boolean,
): Notice[] {
  const { warnings, reracking, scope } = reportOn(survey);
  const isRouted = survey.listings.every(({ nameService }) => nameService !== undefined);
  return [
    ...warnings,
    ...noticesThatApply([
      [
        "deploy-first",
        hasCommands && (reracking ?? options.policy ?? options.spreadDepth) !== undefined,
        "HDFS acts on the NameNode's own racks and policy, which may differ from those given here. Deploy the new ones and restart the NameNode first.",
      ],
      [
        "several-name-services",
        hasCommands && scope.clusterIds.length > 1 && !isRouted,
        "The listings come from several name services, but a command reaches only the one in fs.defaultFS. Run the commands for each.",
      ],
    ]),
  ];
}
