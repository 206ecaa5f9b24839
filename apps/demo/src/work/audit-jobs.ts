import {
  type AuditReport,
  auditListings,
  describeReport,
  hostLabels,
  RISKS,
  reportHtml,
  riskOf,
} from "@topo/audit";
import { withControls } from "../text";
import { type ListingRequest, opener, optionsOf } from "./listing-input";
import type { ReportProgress } from "./messages";
import { treeToText } from "./tree-text";

async function reportOn(
  request: ListingRequest,
  progress: ReportProgress,
  fail?: readonly string[],
) {
  const open = opener(request.files, 1, progress);
  return auditListings(open(), { ...(await optionsOf(request)), fail });
}

function wordsOf(report: AuditReport, { status, brokers, table }: ListingRequest) {
  const tables = [brokers, table].filter((one) => one !== undefined);
  const sideFiles = [...(status ? [status.name] : []), ...tables.map(({ title }) => title)];
  const edited = tables.filter(({ isEdited }) => isEdited).map(({ title }) => title);
  return {
    description: describeReport(report),
    html: reportHtml(report, { respell: withControls, sideFiles, edited }),
  };
}

export async function audit(request: ListingRequest, progress: ReportProgress) {
  const report = await reportOn(request, progress);
  const racks = report.domains.filter(({ kind }) => kind === "rack");
  return {
    ...wordsOf(report, request),
    report,
    risks: racks.map((rack) => ({ path: rack.path, ...RISKS[riskOf(rack, report)] })),
    treeText: treeOf(report),
  };
}

export async function auditFailure(
  request: ListingRequest & { fail: readonly string[] },
  progress: ReportProgress,
) {
  return wordsOf(await reportOn(request, progress, request.fail), request);
}

function treeOf(report: AuditReport): string {
  const labels = hostLabels(report);
  return treeToText({
    nodeGroups: report.domains.some(({ kind }) => kind === "node-group"),
    hosts: report.hosts.map(({ name, location, hostname, state }) => ({
      name,
      location,
      inService: state === "live" || state === "unlisted",
      data: {
        // A broker's bare id would be lost among the figures on the map.
        label: report.hasHostIds ? `${report.words.host} ${name}` : labels.get(name),
        aliases: hostname === undefined ? undefined : [hostname],
        state: state === "live" ? undefined : state.replaceAll("-", " "),
      },
    })),
  });
}
