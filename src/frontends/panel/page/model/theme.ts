import { computed, effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
const chosen = signal(localStorage.getItem("theme"));

export const dark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});

effect(() => {
  document.documentElement.style.colorScheme = dark.value ? "dark" : "light";
});

/** Going back to the system's theme means following the system again. */
export function toggleTheme(): void {
  const next = dark.value ? "light" : "dark";
  chosen.value = dark.value === systemIsDark.value ? next : null;
  localStorage.setItem("theme", chosen.value ?? "");
}
