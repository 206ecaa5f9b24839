export const SOURCE = 0;
export const SINK = 1;

const NONE = -1;

function doubled(array: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}

/**
 * Maximum flow by Dinic's algorithm. Edges may be added between runs, and a later run reroutes
 * earlier flow only where that lets more through. Edge `e ^ 1` is the reverse of edge `e`.
 */
export class FlowNetwork {
  #nodeCount = 2;
  #edgeCount = 0;
  #target = new Int32Array(64);
  #room = new Int32Array(64);

  addNode(): number {
    return this.#nodeCount++;
  }

  addEdge(from: number, to: number, capacity: number): number {
    const edge = this.#edgeCount;
    if (edge === this.#target.length) {
      this.#target = doubled(this.#target);
      this.#room = doubled(this.#room);
    }
    this.#target[edge] = to;
    this.#target[edge + 1] = from;
    this.#room[edge] = capacity;
    this.#edgeCount += 2;
    return edge;
  }

  flowOn(edge: number): number {
    return this.#room[edge ^ 1]!;
  }

  /** Stops an edge from carrying more than it does. */
  close(edge: number): void {
    this.#room[edge] = 0;
  }

  /**
   * Sends all that fits. The result tells each node's side of the minimum cuts: 1 if the source
   * can still reach it, -1 if it can still reach the sink, else 0.
   */
  maximize(): Int8Array {
    const graph = new Residual(this.#nodeCount, this.#edgeCount, this.#target, this.#room);
    while (graph.measure(SINK)[SOURCE] !== NONE) graph.sendAlongShortestPaths();
    const sides = Int8Array.from(graph.measure(SINK), (steps) => (steps === NONE ? 0 : -1));
    graph.measure(SOURCE).forEach((steps, node) => {
      if (steps !== NONE) sides[node] = 1;
    });
    graph.copyRoomTo(this.#room);
    return sides;
  }
}

/** The edges regrouped by the node they leave, so that a search reads memory in order. */
class Residual {
  readonly #first: Int32Array;
  readonly #arcOfEdge: Int32Array;
  readonly #target: Int32Array;
  readonly #reverse: Int32Array;
  readonly #room: Int32Array;
  readonly #steps: Int32Array;
  readonly #queue: Int32Array;

  constructor(nodeCount: number, edgeCount: number, target: Int32Array, room: Int32Array) {
    const first = new Int32Array(nodeCount + 1);
    for (let edge = 0; edge < edgeCount; edge++) first[target[edge]!]!++;
    for (let node = 0; node < nodeCount; node++) first[node + 1]! += first[node]!;
    const arcs = new Int32Array(edgeCount);
    for (let edge = edgeCount - 1; edge >= 0; edge--) arcs[edge] = --first[target[edge ^ 1]!]!;
    this.#first = first;
    this.#arcOfEdge = arcs;
    this.#target = new Int32Array(edgeCount);
    this.#reverse = new Int32Array(edgeCount);
    this.#room = new Int32Array(edgeCount);
    this.#steps = new Int32Array(nodeCount);
    this.#queue = new Int32Array(nodeCount);
    arcs.forEach((arc, edge) => {
      this.#target[arc] = target[edge]!;
      this.#reverse[arc] = arcs[edge ^ 1]!;
      this.#room[arc] = room[edge]!;
    });
  }

  copyRoomTo(room: Int32Array): void {
    this.#arcOfEdge.forEach((arc, edge) => {
      room[edge] = this.#room[arc]!;
    });
  }

  /** Each node's steps from the source, or to the sink, along edges with room. */
  measure(end: typeof SOURCE | typeof SINK): Int32Array {
    const steps = this.#steps.fill(NONE);
    const queue = this.#queue;
    steps[end] = 0;
    queue[0] = end;
    for (let head = 0, tail = 1; head < tail; head++) {
      const node = queue[head]!;
      // No path gains from passing through the source, so longer ones are measured as well.
      if (node === SOURCE && end === SINK) continue;
      for (let arc = this.#first[node]!; arc < this.#first[node + 1]!; arc++) {
        const next = this.#target[arc]!;
        if (steps[next] !== NONE) continue;
        if (this.#room[end === SINK ? this.#reverse[arc]! : arc] === 0) continue;
        steps[next] = steps[node]! + 1;
        queue[tail++] = next;
      }
    }
    return steps;
  }

  /** Serves each edge of the source by its own shortest paths, which takes far fewer rounds. */
  sendAlongShortestPaths(): void {
    const steps = this.#steps;
    const nextArc = this.#first.slice();
    const path = this.#queue;
    let length = 0;
    steps[SOURCE] = NONE;
    for (let node = SOURCE; ; node = length === 0 ? SOURCE : this.#target[path[length - 1]!]!) {
      if (node === SINK) {
        this.#sendOne(path, length);
        length = 0;
        continue;
      }
      const arc = this.#downhillArc(node, nextArc[node]!);
      nextArc[node] = arc;
      if (arc < this.#first[node + 1]!) path[length++] = arc;
      else if (length-- === 0) return;
      else steps[node] = NONE;
    }
  }

  #downhillArc(node: number, from: number): number {
    const end = this.#first[node + 1]!;
    const wanted = this.#steps[node]! - 1;
    for (let arc = from; arc < end; arc++) {
      if (this.#room[arc] === 0) continue;
      const steps = this.#steps[this.#target[arc]!];
      if (node === SOURCE ? steps !== NONE : steps === wanted) return arc;
    }
    return end;
  }

  #sendOne(path: Int32Array, length: number): void {
    for (let at = 0; at < length; at++) {
      this.#room[path[at]!]!--;
      this.#room[this.#reverse[path[at]!]!]!++;
    }
  }
}
