/** One partition's change, or a part of it. Brokers are numbered densely from 0. */
export interface Step<Subject = unknown> {
  readonly subject: Subject;
  /** What one replica adds to a broker's load: its bytes, or 1 when sizes are unknown. */
  readonly size: number;
  /** New replicas copy from the leader, whichever replica they replace. */
  readonly sender: number;
  readonly before: readonly number[];
  readonly after: readonly number[];
}

type Ends = Pick<Step, "before" | "after">;

export const arrivalsOf = ({ before, after }: Ends) => after.filter((id) => !before.includes(id));
export const departuresOf = ({ before, after }: Ends) => before.filter((id) => !after.includes(id));

/** What decides the order in which a partition's replicas are replaced. */
export interface Replicas {
  readonly lags: (broker: number) => boolean;
  readonly isDown: (broker: number) => boolean;
  readonly racksIn: (brokers: readonly number[]) => number;
}

/** Cuts a change into parts that each copy at most `most` replicas. */
export function split<Subject>(
  step: Step<Subject>,
  most: number,
  replicas: Replicas,
): Step<Subject>[] {
  if (arrivalsOf(step).length <= most) return [step];
  let between = step.before;
  for (let count = 0; count < most; count++) {
    between = withOneMore({ before: between, after: step.after }, replicas);
  }
  // Kafka refuses a reassignment that keeps a broker that is down.
  between = between.filter((broker) => !replicas.isDown(broker));
  return [{ ...step, after: between }, ...split({ ...step, before: between }, most, replicas)];
}

/** Replicas that lag are replaced first, and each replacement keeps as many racks as it can. */
function withOneMore(ends: Ends, { lags, racksIn }: Replicas): readonly number[] {
  const { before } = ends;
  const departures = departuresOf(ends);
  const lagging = departures.filter(lags);
  const choices = arrivalsOf(ends).flatMap((arrival) =>
    departures.length === 0
      ? [[...before, arrival]]
      : (lagging.length > 0 ? lagging : departures).map((departure) =>
          before.map((broker) => (broker === departure ? arrival : broker)),
        ),
  );
  return choices.reduce((best, choice) => (racksIn(choice) > racksIn(best) ? choice : best));
}
