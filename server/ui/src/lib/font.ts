/** The style sheet's font, for canvases and saved drawings, which cannot inherit it. */
export const FONT = getComputedStyle(document.documentElement).fontFamily;
