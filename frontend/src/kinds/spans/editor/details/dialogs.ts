/** Loaded only by projects whose spans have details. */
export { AttributeDialog } from "./AttributeDialog";
export { LinkAlikeDialog } from "./LinkAlikeDialog";
export { LinkDialog } from "./LinkDialog";
export { Linkings } from "./Linkings";
export { Relating } from "./Relating";
