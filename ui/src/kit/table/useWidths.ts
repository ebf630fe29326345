import { useRef } from "react";
import type { Column } from "./Table";

/** A little more than a digit takes. */
const CHARACTER_REM = 0.52;
const CHARACTERS_MAX = 20;

/**
 * The grid track of each column. One that must be read whole, such as an amount or an id, widens to the longest text
 * that it has shown. It never narrows again, so that scrolling does not make the columns shake.
 */
export function useWidths<Row, Sort>(columns: Column<Row, Sort>[], shown: Row[]): string[] {
  const longest = useRef(new Map<string, number>()).current;
  return columns.map(({ title, width, figures, cell, whole = figures ? cell : undefined }) => {
    if (!whole) return width;
    const lengths = shown.map(whole).map((text) => (typeof text === "string" ? text.length : 0));
    const characters = Math.min(Math.max(longest.get(title) ?? 0, ...lengths), CHARACTERS_MAX);
    longest.set(title, characters);
    const needed = `${characters * CHARACTER_REM}rem`;
    return width.startsWith("minmax(") ? width.replace(/\(.*,/, `(${needed},`) : `max(${width}, ${needed})`;
  });
}
