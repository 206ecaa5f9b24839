import type { ComponentChildren } from "preact";

export interface Bar {
  readonly label: ComponentChildren;
  readonly value: number;
  /** The value before a change. The bar then shows what was kept, gained and given up. */
  readonly before?: number;
  readonly text: string;
  /** What the others are measured against. It is hatched. */
  readonly baseline?: boolean;
}

interface Props {
  readonly title: string;
  readonly note?: string;
  readonly longLabels?: boolean;
  readonly bars: readonly Bar[];
}

/** A table with a bar in each row, so it reads the same without the picture. */
export function BarChart({ title, note, longLabels, bars }: Props) {
  const longest = Math.max(...bars.map(({ value, before = 0 }) => Math.max(value, before))) || 1;
  const sized = (value: number) => ({ width: `${(100 * value) / longest}%` });
  return (
    <table class={longLabels ? "chart long-labels" : "chart"}>
      <caption>
        {title} {note && <small>{note}</small>}
      </caption>
      <tbody>
        {bars.map(({ label, value, before = value, text, baseline }, index) => (
          <tr key={index}>
            <th scope="row">{label}</th>
            <td class="track">
              <span
                class={baseline ? "bar baseline" : "bar"}
                style={sized(Math.min(before, value))}
              />
              {before !== value && (
                <span
                  class={value > before ? "bar gain" : "bar loss"}
                  style={sized(Math.abs(value - before))}
                />
              )}
            </td>
            <td>{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
