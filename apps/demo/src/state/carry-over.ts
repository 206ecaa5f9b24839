// What becomes of a listing's settings and marks when another listing takes its place.
import { computed, effect, signal } from "@preact/signals";
import { controlOf } from "../text";
import type { Kinship, KnownCluster } from "../work/file-jobs";
import { audited, listingSettings } from "./listing";
import { demoted, failed, forgetPicks, maintained, retiring, targets } from "./picks";
import { planSettings } from "./plan";

/** The cluster that the open files and settings were last used for. */
export const knownCluster = signal<KnownCluster | undefined>(undefined);

effect(() => {
  if (!audited.value) return;
  const { scope, hosts } = audited.value.report;
  knownCluster.value = {
    ids: scope.clusterIds,
    hostnames: hosts.flatMap(({ hostname }) => hostname ?? []),
  };
});

const MARKS = { fail: failed, drain: retiring, maintain: maintained, demote: demoted, to: targets };

/** The options that the user has given a value. */
const chosen = computed(() => [
  ...Object.entries({ ...listingSettings.value, ...planSettings.value }).flatMap(
    ([option, value]) => (value === undefined || value === false ? [] : option),
  ),
  ...Object.entries(MARKS).flatMap(([option, { isEmpty }]) => (isEmpty.value ? [] : option)),
]);

const inherited = signal<readonly string[]>([]);

/** In force, though they were chosen for a listing that may be of another cluster. */
export const keptChoices = computed(() =>
  inherited.value.filter((option) => chosen.value.includes(option)).map(controlOf),
);
/** Those that ended when this listing was opened. */
export const clearedChoices = signal<readonly string[]>([]);

export function forgetChoices(): void {
  listingSettings.value = {};
  planSettings.value = {};
  forgetPicks();
  inherited.value = [];
  clearedChoices.value = [];
  knownCluster.value = undefined;
}

/** A minimum or a default rack that is meant for one cluster could give another a false yes. */
export function carryChoicesOver(kinship: Kinship): void {
  const options = chosen.value;
  if (kinship === "other") forgetChoices();
  // Until this listing has been audited, the one before must not vouch for the next.
  if (kinship === "unknown") knownCluster.value = undefined;
  inherited.value = kinship === "unknown" ? options : [];
  clearedChoices.value = kinship === "other" ? options.map(controlOf) : [];
}
