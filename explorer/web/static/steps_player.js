// The player of the Steps lesson. explorer/web/steps/ builds its frames.
import { createPlayerComponent } from "./player/component.js";
import { SplitStage } from "./steps/stage.js";

export default createPlayerComponent(SplitStage);
