// Adapts a player to the entry point of a Streamlit component. An offline page calls it without `setStateValue`.
import { Player } from "./player.js";

export function createPlayerComponent(StageClass) {
  return ({ parentElement, data, setStateValue }) => {
    const player = parentElement.querySelector(".player")?.controller ?? new Player(parentElement, StageClass);
    player.update(data, setStateValue && ((request) => setStateValue("request", request)));
    // Streamlit also runs this cleanup for a superseded render, while the component is still mounted.
    return () => player.disposeIfDetached();
  };
}
