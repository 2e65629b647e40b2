// The page-wide keyboard shortcuts. Presentation remotes send PageUp and PageDown.
const COMMANDS = {
  ArrowRight: (player) => player.stepForward(),
  PageDown: (player) => player.stepForward(),
  ArrowLeft: (player) => player.stepBackward(),
  PageUp: (player) => player.stepBackward(),
  Home: (player) => player.seek(1),
  End: (player) => player.seek(player.stepCount),
  p: (player) => player.setPresenting(!player.isPresenting),
  P: (player) => player.setPresenting(!player.isPresenting),
  Escape: (player) => player.setPresenting(false),
};
const EDITABLE_SELECTOR = "textarea, input:not([type=radio], [type=checkbox], [type=range]), [data-own-keys]";

export function handleShortcut(event, player) {
  if (!isShortcut(event) || !player.element.checkVisibility()) return;
  COMMANDS[event.key](player);
  if (event.key === "Escape") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A text field or an open combobox handles its own keys, except PageUp and PageDown.
function isShortcut({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  if (!Object.hasOwn(COMMANDS, key) || altKey || ctrlKey || metaKey || (shiftKey && key !== "P")) return false;
  const field = target.closest?.(EDITABLE_SELECTOR);
  return !field || key.startsWith("Page") || (field.role === "combobox" && field.ariaExpanded !== "true");
}
