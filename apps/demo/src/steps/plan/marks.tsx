// What a click on the map asks of a plan. A system offers the roles whose options it takes.
import { computed, signal } from "@preact/signals";
import { type Item, isHost } from "../../items/item";
import { Choice } from "../../parts/controls";
import { audited, listing } from "../../state/listing";
import { demoted, maintained, retiring, targets } from "../../state/picks";
import { MarkedChips } from "../marked-chips";

const ROLES = [
  { action: "retire it", marked: retiring, title: "To retire", mark: "Retire", unmark: "Keep" },
  {
    action: "stop it for a while",
    option: "maintain",
    marked: maintained,
    title: "To maintain",
    mark: "Maintain",
    unmark: "Resume",
    badge: "paused",
  },
  {
    action: "take leadership off it",
    option: "demote",
    marked: demoted,
    title: "To lead nothing",
    mark: "Demote",
    unmark: "Give leadership back to",
    badge: "leads none",
  },
  {
    action: "send new replicas only there",
    option: "to",
    marked: targets,
    title: "Targets of new replicas",
    mark: "Target",
    unmark: "Stop targeting",
    badge: "target",
  },
];

const hostsOf = (item: Item) => (isHost(item) ? [item] : item.members);

const roles = computed(() =>
  ROLES.filter(({ option }) => !option || listing.value?.options.includes(option)),
);
const chosenAction = signal(ROLES[0]!.action);

export const clickRole = computed(
  () => roles.value.find(({ action }) => action === chosenAction.value) ?? ROLES[0]!,
);

export const roleBadges = computed(() =>
  ROLES.flatMap(({ marked, badge }) =>
    badge ? marked.items.value.flatMap(hostsOf).map((host) => ({ host, text: badge })) : [],
  ),
);

export function PlanMarks() {
  const prompt = `Click a ${audited.value!.report.words.host} or a rack to`;
  const actions = roles.value.map(({ action }) => action);
  const shown = roles.value.filter(
    (role) => role === clickRole.value || !role.marked.isEmpty.value,
  );
  return (
    <>
      {actions.length > 1 ? (
        <div class="prompt">
          <Choice
            label={prompt}
            value={chosenAction}
            shown={clickRole.value.action}
            options={actions}
          />
        </div>
      ) : (
        <p class="prompt">{`${prompt} ${actions[0]}.`}</p>
      )}
      {shown.map(({ title, marked, mark, unmark }) => (
        <div key={title} class="field">
          {!marked.isEmpty.value && <span>{title}</span>}
          <MarkedChips marked={marked} mark={mark} unmark={unmark} />
        </div>
      ))}
    </>
  );
}
