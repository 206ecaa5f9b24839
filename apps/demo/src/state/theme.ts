import { effect, signal } from "@preact/signals";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export const dark = signal(systemIsDark.matches);

systemIsDark.addEventListener("change", ({ matches }) => {
  dark.value = matches;
});

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});
