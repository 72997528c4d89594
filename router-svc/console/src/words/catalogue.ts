import { asking } from "./asking";
import { common } from "./common";
import { operating } from "./operating";
import { running } from "./running";
import { watching } from "./watching";

export const catalogue = { ...common, ...asking, ...running, ...watching, ...operating };
