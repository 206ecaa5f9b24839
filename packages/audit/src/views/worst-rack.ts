import { locationDepth } from "@topo/core";
import { counted, grouped } from "topo-internal";
import type { AuditReport, DomainReport } from "../model/report";
import { amountOf, racksOf } from "./phrases";

/** What the failure of one rack would cost at worst, and of a data centre if those are judged. */
export function worstRack(report: AuditReport): string[] {
  const racks = racksOf(report);
  if (racks.length === 0) return ["No rack is known, so the cost of losing one is not known."];
  const wide = report.domains.filter(
    ({ kind, path }) => kind === "data-centre" && locationDepth(path) === report.rules.spreadDepth,
  );
  return [
    ...(wide[0] ? worstOf(report, wide, "data centre") : []),
    ...worstOf(report, racks, "rack"),
  ];
}

function worstOf(report: AuditReport, domains: readonly DomainReport[], kind: string): string[] {
  const { words, doubts } = report;
  const [forData] = domains.toSorted((a, b) => b.loss.blocks - a.loss.blocks);
  const [forWrites] = domains.toSorted((a, b) => (b.unwritable ?? 0) - (a.unwritable ?? 0));
  const { blocks, singleReplicaBlocks } = forData!.loss;
  const { unwritable = 0 } = forWrites!;
  const isSure = doubts.length === 0 && domains.every(({ mayAlsoLose }) => mayAlsoLose === 0);
  const knowsWrites = isSure && !report.unknownMinimum && report.unknownRackHosts.length === 0;
  const singles =
    singleReplicaBlocks > 0 ? `, ${grouped(singleReplicaBlocks)} with one replica` : "";
  const data =
    blocks > 0
      ? `Losing ${forData!.path} would lose ${isSure ? "" : "at least "}${amountOf(report, forData!.loss)}${singles}.`
      : `No one ${kind}'s failure ${isSure ? "would" : "is known to"} lose a ${words.block}.`;
  if (report.unwritableIfRackFails === undefined) return [data];
  const writes =
    unwritable > 0
      ? `Losing ${forWrites!.path} would stop writes to ${knowsWrites ? "" : "at least "}${counted(unwritable, words.block)}.`
      : `No one ${kind}'s failure ${knowsWrites ? "would" : "is known to"} stop writes${report.belowMinIsr ? " to more of them" : ""}.`;
  return blocks === 0 && unwritable > 0 ? [writes, data] : [data, writes];
}
