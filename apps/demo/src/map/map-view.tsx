import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { describe, titleOf, totalsOf } from "../items/describe";
import { type Item, itemAt, referenceTo } from "../items/item";
import { onSingleClick } from "../parts/controls";
import { dark } from "../state/theme";
import type { Tree } from "../work/tree-text";
import { Camera } from "./camera";
import { Controls } from "./controls";
import { Layout, type Size } from "./layout";
import type { Marks } from "./marks";
import { paint } from "./paint";
import { Pen } from "./pen";
import { Search } from "./search";

const KEYS = "Arrow keys move, Enter picks, + and − zoom, 0 shows all.";

interface Props {
  readonly tree: Tree;
  readonly marks: Marks;
  /** Returns false when it has no use for the item; the map then zooms to it. */
  readonly onPick: (item: Item) => boolean;
}

export function MapView({ tree, marks, onPick }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pointed = useSignal<Item | undefined>(undefined);
  const { camera, view } = useCanvas(canvas);
  const layout = useMemo(() => view && new Layout(tree.root, view), [tree, view]);
  const totals = useMemo(() => totalsOf(tree), [tree]);
  const cursor = pointed.value && isIn(tree, pointed.value) ? pointed.value : undefined;

  useLayoutEffect(() => layout && camera?.frame(layout.root), [layout]);
  useLayoutEffect(() => {
    if (!layout) return;
    const pen = new Pen(canvas.current!, view!, camera!.transform.value);
    paint(pen, { layout, rackDepth: tree.rackDepth, marks, cursor });
  }, [layout, marks, cursor, camera?.transform.value, dark.value]);

  const controls = layout && camera && new Controls(layout, camera, pointed, onPick);
  return (
    <>
      <div class="map-tools">
        <Search tree={tree} onChoose={(item) => controls?.choose(item)} />
        <p class="map-totals">{totals}</p>
        <button type="button" aria-label="Zoom out" onClick={() => controls?.press("-")}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => controls?.press("+")}>
          +
        </button>
        <button type="button" onClick={() => controls?.press("0")}>
          Show all
        </button>
      </div>
      <div class="map-canvas">
        {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the arrow keys */}
        <canvas
          ref={canvas}
          role="application"
          aria-label={`Map of the cluster. ${KEYS}`}
          tabIndex={0}
          onPointerMove={(event) => controls?.point(event)}
          onPointerLeave={() => controls?.point(undefined)}
          onClick={onSingleClick((event) => controls?.click(event))}
          onKeyDown={(event) => {
            if (event.ctrlKey || event.metaKey || event.altKey) return;
            if (controls?.press(event.key, cursor)) event.preventDefault();
          }}
        />
      </div>
      <p class="map-caption" aria-live="polite">
        {cursor?.parent ? (
          <>
            <strong>{titleOf(cursor)}</strong> {describe(tree, cursor)}
            {marks.captions?.has(cursor) && ` · ${marks.captions.get(cursor)}`}
          </>
        ) : (
          `Scroll or pinch to zoom, drag to move. ${KEYS}`
        )}
      </p>
    </>
  );
}

const isIn = (tree: Tree, item: Item) => !item.parent || item === itemAt(tree, referenceTo(item));

function useCanvas(canvas: { current: HTMLCanvasElement | null }) {
  const state = useSignal<{ camera?: Camera; view?: Size }>({});
  useLayoutEffect(() => {
    const camera = new Camera(canvas.current!);
    function measure() {
      const { width, height } = canvas.current!.getBoundingClientRect();
      const { view } = state.peek();
      if (width === view?.width && height === view.height) return;
      state.value = { camera, view: { width, height } };
    }
    // The observer's first call waits for a frame, and a search before it would be lost.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(canvas.current!);
    return () => observer.disconnect();
  }, []);
  return state.value;
}
