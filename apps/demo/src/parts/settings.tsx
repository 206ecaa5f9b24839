import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useMemo } from "preact/hooks";
import { Checkbox } from "./controls";

/** An option of the libraries that is typed as text. */
export interface TextSetting<Options> {
  readonly label: string;
  readonly option: keyof Options & string;
  readonly sample: string;
  readonly parse?: (text: string) => unknown;
  readonly format?: (value: never) => string;
}

export function change<Options>(options: Signal<Options>, changes: Partial<Options>): void {
  options.value = { ...options.value, ...changes };
}

interface FieldProps<Options> {
  readonly options: Signal<Options>;
  readonly setting: TextSetting<Options>;
}

/** It starts from the option's value and then keeps what is typed, so give it a key to start anew. */
export function TextField<Options>({ options, setting }: FieldProps<Options>) {
  const { label, option, sample, parse = String, format = String } = setting;
  const first = useMemo(() => options.peek()[option], []);
  const set = (text: string) =>
    change(options, { [option]: text === "" ? undefined : parse(text) } as Partial<Options>);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        placeholder={`such as ${sample}`}
        defaultValue={first === undefined ? "" : format(first as never)}
        onInput={(event) => set(event.currentTarget.value.trim())}
      />
    </label>
  );
}

export function NodeGroupsField({ options }: { options: Signal<{ nodeGroups?: boolean }> }) {
  return (
    <Checkbox
      checked={options.value.nodeGroups ?? false}
      onChange={(nodeGroups) => change(options, { nodeGroups })}
    >
      Node groups
    </Checkbox>
  );
}

/** A button that opens a form. It counts the settings in force, as they are out of sight. */
export function Settings(props: { title: string; inForce: number; children: ComponentChildren }) {
  const id = useId();
  return (
    <>
      <button type="button" popovertarget={id}>
        {props.title}
        {props.inForce > 0 && ` (${props.inForce})`}
      </button>
      <div id={id} class="settings" popover="auto">
        {props.children}
        <button type="button" popovertarget={id} popovertargetaction="hide">
          Done
        </button>
      </div>
    </>
  );
}
